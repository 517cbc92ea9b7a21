#include "platform/experiment/scenario/refusal.h"

#include <cstddef>
#include <string>

#include "common/digest.h"
#include "common/whole_file.h"

namespace vp {
namespace {

/// No guest can write a name with a dot in front.
constexpr const char* kRefusalFile = ".refusal";

}  // namespace

void leave_refusal(const std::filesystem::path& folder, const InputError& refusal) {
  write_whole_file(folder / kRefusalFile, refusal.details().hint + '\n' + refusal.what());
}

std::optional<InputError> find_refusal(const std::filesystem::path& folder) {
  const std::string text = read_bytes(folder / kRefusalFile);
  if (text.empty()) return std::nullopt;
  const std::size_t end_of_hint = text.find('\n');
  return InputError(text.substr(end_of_hint + 1), {.hint = text.substr(0, end_of_hint)});
}

}  // namespace vp
