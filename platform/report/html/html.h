#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace vp::html {

/// A piece of a page. A string that becomes one is escaped, so text stays text unless it is declared to be markup.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  /// Never for anything that a user wrote.
  static Html from_markup(std::string markup);

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

 private:
  std::string markup_;
};

using Attributes = std::initializer_list<std::pair<const char*, std::string_view>>;

Html element(const char* tag, const Html& content, Attributes attributes = {});
/// An element with this class, or nothing if there is no content.
Html wrap(const char* tag, const char* style, const Html& content);

/// With U+FFFD in place of bytes that are not UTF-8.
std::string as_utf8(std::string_view bytes);

}  // namespace vp::html
