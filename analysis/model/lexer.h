#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>

#include "analysis/model/flow.h"

namespace vp::cone {

bool is_word_character(char letter);

struct Token {
  /// Empty at the end of the file.
  std::string_view text;
  Span where;

  bool is_word() const { return !text.empty() && is_word_character(text.front()); }
};

/// Cuts FDL into words and punctuation. No word is reserved, so the parser looks a few tokens ahead.
class Lexer {
 public:
  /// `text` is the file's, or a copy in which some bytes are blanked.
  Lexer(std::shared_ptr<const SourceFile> file, std::string_view text);

  /// Up to 2 beyond the next.
  const Token& peek(std::size_t ahead = 0) const { return window_.at(ahead); }
  const Token& last_taken() const { return last_taken_; }
  /// Throws InputError for a character that has no place in FDL.
  Token take();

 private:
  Token scan();
  void refuse_stray_character() const;

  std::shared_ptr<const SourceFile> file_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::array<Token, 3> window_;
  Token last_taken_;
};

}  // namespace vp::cone
