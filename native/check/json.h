// Just enough JSON to write findings.
#pragma once
#include <concepts>
#include <cstdio>
#include <string>

namespace rosehip::check {

class Json {
 public:
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(const char* string) : text_(string ? quoted(string) : "null") {}

  static Json object() { return {'{', '}'}; }
  static Json array() { return {'[', ']'}; }

  Json& set(const char* key, const Json& value) { return insert(quoted(key) + ":" + value.text_); }
  Json& add(const Json& value) { return insert(value.text_); }
  const std::string& text() const { return text_; }

 private:
  Json(char open, char close) : text_{open, close} {}

  Json& insert(const std::string& item) {
    text_.insert(text_.size() - 1, text_.size() > 2 ? "," + item : item);
    return *this;
  }

  static std::string quoted(const char* string) {
    std::string text = "\"";
    for (; *string; string++) {
      char escape[8];
      const bool isPlain = static_cast<unsigned char>(*string) >= ' ' && *string != '"' && *string != '\\';
      snprintf(escape, sizeof escape, isPlain ? "%c" : "\\u%04x", *string);
      text += escape;
    }
    return text + '"';
  }

  std::string text_;
};

}  // namespace rosehip::check
