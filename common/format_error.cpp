#include "common/format_error.h"

#include <fmt/core.h>

namespace vp {

std::string format_error(const InputError& error) {
  const InputError::Details& details = error.details();
  std::string text = fmt::format("{}: error: {}\n", details.where.empty() ? "vp" : details.where, error.what());
  text += details.excerpt;
  if (!text.ends_with('\n')) text += '\n';
  for (const std::string& note : details.notes) text += fmt::format("  note: {}\n", note);
  if (!details.hint.empty()) text += fmt::format("  hint: {}\n", details.hint);
  return text;
}

}  // namespace vp
