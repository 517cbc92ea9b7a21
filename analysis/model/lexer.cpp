#include "analysis/model/lexer.h"

#include <algorithm>
#include <utility>

#include "common/text.h"

namespace vp::cone {
namespace {

// Text copied from a web page or a paper is often indented with these.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

bool is_word_character(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
         letter == '_' || letter == '.' || letter == '-';
}

Lexer::Lexer(std::shared_ptr<const SourceFile> file, std::string_view text) : file_(std::move(file)), text_(text) {
  for (Token& token : window_) token = scan();
  refuse_stray_character();
}

Token Lexer::take() {
  last_taken_ = window_[0];
  window_ = {window_[1], window_[2], scan()};
  refuse_stray_character();
  return last_taken_;
}

Token Lexer::scan() {
  while (position_ < text_.size()) {
    const char letter = text_[position_];
    if (letter == '#') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (letter == ' ' || (letter >= '\t' && letter <= '\r')) {
      ++position_;
    } else if (text_.substr(position_).starts_with(kNoBreakSpace)) {
      position_ += kNoBreakSpace.size();
    } else {
      break;
    }
  }
  const std::size_t start = position_;
  const auto skip_while = [this](bool (*belongs)(char)) {
    while (position_ < text_.size() && belongs(text_[position_])) ++position_;
  };
  skip_while(is_word_character);
  if (position_ == start && start < text_.size()) {
    position_ += text_.substr(start).starts_with("=>") ? 2 : 1;
    if (static_cast<unsigned char>(text_[start]) >= 0x80U) skip_while(continues_character);
  }
  return {text_.substr(start, position_ - start),
          {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(position_ - start)}};
}

void Lexer::refuse_stray_character() const {
  const Token& token = window_[0];
  if (token.text.empty() || token.is_word() || token.text == "=>") return;
  if (std::string_view("{};:,").find(token.text.front()) != std::string_view::npos) return;
  const char* hint = "a name has letters, digits and '_'; a counter may also have '.' and '-'";
  if (token.text == "/") hint = "a comment starts with '#'";
  if (token.text == "=" || token.text == ">") hint = "an arm is written 'Value => statements'";
  if (token.text == "(" || token.text == "`") hint = "FDL has no parentheses; of m4, only ifdef and dnl are understood";
  origin_of(file_, token.where).fail("unexpected character " + in_quotes(token.text), hint);
}

}  // namespace vp::cone
