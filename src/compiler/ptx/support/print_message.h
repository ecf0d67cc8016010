// Turns the operands of one printf into the words of native/cuda/print_protocol.h.
#pragma once
#include "../../../../native/cuda/print_protocol.h"

namespace rosehip::cuda::printing {
namespace {

consteval unsigned lettersOf(const char* text) { return *text ? 1u << (*text - 'a') | lettersOf(text + 1) : 0; }

bool isLetterIn(char letter, unsigned letters) {
  return letter >= 'a' && letter <= 'z' && (letters >> (letter - 'a') & 1) != 0;
}

// Walks a format's conversions, and consumes arguments as native/cpu/kernel/format.cpp will.
class Conversions {
 public:
  Conversions(const char* format, const char* arguments) : next_(format), arguments_(arguments) {}

  // Moves past the next `%s`, or else to the end.
  bool findString() {
    while (arguments_ && *next_ != '\0') {
      if (*next_++ == '%' && takeConversion() == 's') return true;
    }
    return false;
  }

  unsigned consumedBytes() const { return consumed_; }
  unsigned stringOffset() const { return consumed_ - sizeof(char*); }
  const char* string() const { return *reinterpret_cast<const char* const*>(arguments_ + stringOffset()); }
  // A negative one, which means none, becomes too large to matter.
  unsigned precision() const { return precision_; }

 private:
  void consume(unsigned bytes) { consumed_ = (consumed_ + 2 * bytes - 1) & -bytes; }

  int takeNumber() {
    if (*next_ == '*') {
      next_++;
      consume(sizeof(int));
      return *reinterpret_cast<const int*>(arguments_ + consumed_ - sizeof(int));
    }
    unsigned number = 0;
    while (*next_ >= '0' && *next_ <= '9') number = number * 10 + (*next_++ - '0');
    return number;
  }

  char takeConversion() {
    while (*next_ == '-' || *next_ == '+' || *next_ == ' ' || *next_ == '#' || *next_ == '0') next_++;
    takeNumber();
    precision_ = -1;
    if (*next_ == '.') {
      next_++;
      precision_ = takeNumber();
    }
    const char* const length = next_;
    while (isLetterIn(*next_, lettersOf("hljzt")) || *next_ == 'L') next_++;
    const bool isLong = next_ != length && *length != 'h';

    const char conversion = *next_;
    if (conversion != '\0') next_++;
    if (isLetterIn(conversion, lettersOf("dioux")) || conversion == 'X') consume(isLong ? 8 : 4);
    if (isLetterIn(conversion | ('a' - 'A'), lettersOf("aefg")) || isLetterIn(conversion, lettersOf("nps"))) consume(8);
    if (conversion == 'c') consume(4);
    return conversion;
  }

  const char* next_;
  const char* const arguments_;
  unsigned consumed_ = 0;
  int precision_ = -1;
};

class Message {
 public:
  Message(const char* format, const char* arguments) : arguments_(arguments), strings_(format, arguments) {
    Conversions all = strings_;
    while (all.findString()) continue;
    argumentBytes_ = all.consumedBytes();
    startPiece(format, lengthOf(format, ~0u), 0);
  }

  bool hasEnded() const { return hasEnded_; }

  Word takeWord() {
    Word word = 0;
    if (isAtHeader_) {
      word = __builtin_bit_cast(Word, piece_);
      isAtHeader_ = false;
    } else {
#pragma nounroll
      for (unsigned shift = 0; shift < 64 && piece_.bytes != 0; shift += 8, piece_.bytes--) {
        word |= Word{static_cast<unsigned char>(*next_++)} << shift;
      }
    }
    if (piece_.bytes == 0) startNextPiece();
    return word;
  }

 private:
  static unsigned lengthOf(const char* text, unsigned most) {
    unsigned length = 0;
    while (text && length < most && text[length] != '\0') length++;
    return length;
  }

  void startPiece(const char* start, unsigned bytes, unsigned argumentOffset) {
    next_ = start;
    piece_ = {bytes, argumentOffset};
    isAtHeader_ = true;
  }

  void startNextPiece() {
    if (!sentArguments_) {
      sentArguments_ = true;
      startPiece(arguments_, argumentBytes_, 0);
    } else if (strings_.findString()) {
      startPiece(strings_.string(), lengthOf(strings_.string(), strings_.precision()), strings_.stringOffset());
    } else {
      hasEnded_ = true;
    }
  }

  const char* const arguments_;
  unsigned argumentBytes_;
  Conversions strings_;
  const char* next_;
  PieceHeader piece_;  // It counts the bytes that are left.
  bool isAtHeader_, sentArguments_ = false, hasEnded_ = false;
};

}  // namespace
}  // namespace rosehip::cuda::printing
