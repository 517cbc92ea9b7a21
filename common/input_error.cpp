#include "common/input_error.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.h"

namespace vp {
namespace {

constexpr std::size_t kExcerptWidth = 90;

std::string excerpt(const Origin& origin) {
  const std::string_view line = origin.line_text();
  const std::size_t start = std::max<std::size_t>(origin.column, 1) - 1;
  // A long line scrolls, so that the caret stays in view.
  const std::size_t hidden = start + 10 > kExcerptWidth ? start - kExcerptWidth / 2 : 0;
  const std::size_t indent = start - hidden;
  const std::size_t length = std::clamp<std::size_t>(origin.length, 1, kExcerptWidth - indent);
  const std::string number = fmt::format("{:5}", origin.line);
  return fmt::format("{} | {}\n{} | {}^{}\n", number, printable(characters(line, hidden, line.size()), kExcerptWidth),
                     std::string(number.size(), ' '), std::string(indent, ' '), std::string(length - 1, '~'));
}

}  // namespace

std::string format_error(const InputError& error) {
  const InputError::Details& details = error.details();
  std::string text = fmt::format("{}: error: {}\n", details.where.empty() ? "vp" : details.where, error.what());
  text += details.excerpt;
  if (!text.ends_with('\n')) text += '\n';
  for (const std::string& note : details.notes) text += fmt::format("  note: {}\n", note);
  if (!details.hint.empty()) text += fmt::format("  hint: {}\n", details.hint);
  return text;
}

std::string_view Origin::line_text() const {
  if (!file) return {};
  std::string_view text = file->text;
  for (std::size_t number = 1; number < line; ++number) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

void Origin::fail(const std::string& cause, std::string hint, std::vector<std::string> notes) const {
  InputError::Details details{.notes = std::move(notes), .hint = std::move(hint)};
  if (file && line != 0) {
    details.where = fmt::format("{}:{}:{}", file->path, line, column);
    details.excerpt = excerpt(*this);
  } else if (file) {
    details.where = file->path;
  } else if (!option.empty()) {
    details.excerpt = fmt::format("      | {}\n", printable(option, kExcerptWidth));
  }
  throw InputError(cause, std::move(details));
}

}  // namespace vp
