// One lane's printf, as the host gathers it: the format, then the arguments, then the text of each `%s`.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "print_protocol.h"

namespace rosehip::cuda {

class PrintCall {
 public:
  PrintCall(printing::Word format, printing::Word arguments);

  // Takes what the lane sent for the last request.
  void receive(std::string_view bytes);
  bool isComplete() const { return next_ == parts_.size(); }
  printing::Request nextRequest() const;
  std::string text();

 private:
  struct Part {
    printing::Word address;
    size_t mostBytes;
    printing::Ask ask;
    size_t pointerOffset = 0;  // For the text of a `%s`, in the arguments.
    std::string bytes = {};
  };
  enum { kFormat, kArguments, kFirstString };

  const std::byte* arguments() const { return reinterpret_cast<const std::byte*>(parts_[kArguments].bytes.data()); }
  void finishPart();

  std::vector<Part> parts_;
  size_t next_ = kFormat;
};

}  // namespace rosehip::cuda
