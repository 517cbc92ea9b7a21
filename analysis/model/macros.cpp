#include "analysis/model/macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "analysis/model/family.h"
#include "analysis/model/lexer.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr const char* kIfdefForm = "write ifdef(`NAME', `text') or ifdef(`NAME', `text', `other text')";

class Expander {
 public:
  Expander(std::shared_ptr<const SourceFile> file, const std::vector<std::string>& defines)
      : file_(std::move(file)), source_(file_->text), result_{.text = file_->text, .unused_defines = {}} {
    for (const std::string& define : defines) defines_.push_back(define.substr(0, define.find('=')));
    result_.unused_defines = defines_;
    // In plain FDL, "dnl" is a name like any other.
    knows_dnl_ = lower_case(file_->path).ends_with("m4");
  }

  Expansion run() && {
    expand_text(0, true);
    return std::move(result_);
  }

 private:
  char current() const { return position_ < source_.size() ? source_[position_] : '\0'; }
  std::size_t line_end() const { return std::min(source_.find('\n', position_), source_.size()); }

  void drop_until(std::size_t end) {
    for (; position_ < end; ++position_) result_.text[position_] = ' ';
  }
  void advance_to(std::size_t end, bool kept) {
    if (!kept) drop_until(end);
    position_ = end;
  }
  std::size_t after_spaces(std::size_t from) const {
    return std::min(source_.find_first_not_of(" \t\r\n", from), source_.size());
  }
  std::size_t word_end() const {
    std::size_t end = position_;
    while (end < source_.size() && is_word_character(source_[end])) ++end;
    return end;
  }

  /// Drops spaces, and then `mark` if it comes next.
  bool drop_mark(char mark) {
    drop_until(after_spaces(position_));
    if (current() != mark) return false;
    drop_until(position_ + 1);
    return true;
  }

  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause, const std::string& hint) const {
    origin_of(file_, {static_cast<std::uint32_t>(offset), 1}).fail(cause, hint);
  }

  /// Within quotes, m4 ends the text even inside a comment. An apostrophe in a word, as in "don't", is spared.
  std::size_t comment_end(bool quoted) const {
    std::size_t at = position_;
    for (int open = 0; at < source_.size() && source_[at] != '\n'; ++at) {
      if (source_[at] == '`') ++open;
      if (!quoted || source_[at] != '\'' || open-- > 0) continue;
      open = 0;
      const std::string_view rest = source_.substr(after_spaces(at + 1));
      if (rest.starts_with(')')) break;
      if (rest.starts_with(',') &&
          rest.substr(std::min(rest.find_first_not_of(", \t\r\n"), rest.size())).starts_with('`'))
        break;
    }
    return at;
  }

  /// Goes to the end of the file, or at a depth above 0 to the closing quote.
  void expand_text(std::size_t depth, bool kept) {
    while (position_ < source_.size() && (depth == 0 || current() != '\'')) {
      if (current() == '#') {
        advance_to(comment_end(depth > 0), kept);
        continue;
      }
      const std::size_t end = std::max(word_end(), position_ + 1);
      const std::string_view word = source_.substr(position_, end - position_);
      if (word == "ifdef" && source_.substr(end).starts_with('(')) {
        expand_ifdef(depth + 1, kept);
      } else if (word == "dnl" && knows_dnl_) {
        drop_until(depth > 0 ? comment_end(true) : line_end());
      } else {
        advance_to(end, kept);
      }
    }
  }

  void expand_ifdef(std::size_t depth, bool kept) {
    if (depth > kMaxNesting) {
      fail_at(position_, fmt::format("nesting is deeper than the limit of {} levels", kMaxNesting),
              "put the ifdefs one after another");
    }
    drop_until(word_end() + 1);
    const bool quoted = drop_mark('`');
    const std::string name(source_.substr(position_, word_end() - position_));
    drop_until(word_end());
    if (name.empty() || (quoted && !drop_mark('\'')) || !drop_mark(',')) {
      fail_at(position_, "expected a name and a comma after 'ifdef('", kIfdefForm);
    }
    std::erase(result_.unused_defines, name);
    const bool defined = std::find(defines_.begin(), defines_.end(), name) != defines_.end();
    expand_argument(depth, kept && defined);
    if (drop_mark(',')) expand_argument(depth, kept && !defined);
    if (!drop_mark(')')) fail_at(position_, "expected quoted text, or the ')' that ends the ifdef", kIfdefForm);
  }

  void expand_argument(std::size_t depth, bool kept) {
    if (!drop_mark('`')) return;
    const std::size_t opening = position_ - 1;
    expand_text(depth, kept);
    if (!drop_mark('\'')) fail_at(opening, "this quote is never closed", kIfdefForm);
  }

  std::shared_ptr<const SourceFile> file_;
  std::string_view source_;
  Expansion result_;
  std::vector<std::string> defines_;
  bool knows_dnl_ = false;
  std::size_t position_ = 0;
};

}  // namespace

Expansion expand_macros(const std::shared_ptr<const SourceFile>& file, const std::vector<std::string>& defines) {
  return Expander(file, defines).run();
}

}  // namespace vp::cone
