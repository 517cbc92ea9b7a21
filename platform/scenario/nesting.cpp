#include "platform/scenario/nesting.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.h"

namespace vp {
namespace {

// The offset of the last character of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool multi_line = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (multi_line ? triple.size() : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (!multi_line && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (multi_line && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return text.size();
}

/// Follows the punctuation outside strings and comments. Whether it is valid is for the parser to say.
class DepthTracker {
 public:
  std::size_t depth() const { return depth_; }

  void take(char mark) {
    switch (mark) {
      case '.':
        if (in_key_) ++depth_;
        break;
      case '=':
        in_key_ = false;
        break;
      case '[':
      case '{':
        open(mark);
        break;
      case ']':
      case '}':
        close();
        break;
      case ',':
        if (!open_.empty()) start_item(open_.back().depth, open_.back().is_table);
        break;
      case '\n':
        if (open_.empty()) start_item(header_depth_, true);
        break;
      default:
        break;
    }
  }

 private:
  struct Container {
    std::size_t depth;
    bool is_table;
  };

  void start_item(std::size_t depth, bool has_key) {
    depth_ = depth;
    in_key_ = has_key;
  }

  void open(char bracket) {
    if (in_key_ && open_.empty() && bracket == '[') {
      start_item(1, true);  // A table's header.
      return;
    }
    open_.push_back({depth_ + 1, bracket == '{'});
    start_item(open_.back().depth, open_.back().is_table);
  }

  void close() {
    if (open_.empty()) {
      header_depth_ = depth_;
      return;
    }
    start_item(open_.back().depth - 1, false);
    open_.pop_back();
  }

  std::vector<Container> open_;
  std::size_t header_depth_ = 0;
  std::size_t depth_ = 0;
  bool in_key_ = true;
};

Origin origin_of_offset(const std::shared_ptr<const SourceFile>& file, std::size_t offset) {
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  return {.file = file,
          .line = 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
          .column = 1 + character_count(before.substr(before.rfind('\n') + 1))};
}

}  // namespace

void check_nesting(const std::shared_ptr<const SourceFile>& file) {
  const std::string_view text = file->text;
  DepthTracker tracker;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\'') {
      at = end_of_string(text, at);
    } else if (text[at] == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else {
      tracker.take(text[at]);
    }
    if (tracker.depth() > kMaxNesting) {
      origin_of_offset(file, at).fail(fmt::format("nesting is deeper than the limit of {} levels", kMaxNesting),
                                      "look for brackets that are never closed; no key needs more than four levels");
    }
  }
}

}  // namespace vp
