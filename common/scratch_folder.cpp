#include "common/scratch_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "common/input_error.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_temporary_folder(const fs::path& folder, int error) {
  const bool full = error == ENOSPC || error == EDQUOT;
  throw InputError(fmt::format("the temporary folder {} {}", folder.string(),
                               full ? "is full" : fmt::format("cannot be used: {}", std::strerror(error))),
                   {.hint = fmt::format("{}set TMPDIR to another folder", full ? "free some space there, or " : "")});
}

bool has_less_room(const fs::path& folder, std::uintmax_t mebibytes) {
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  return space.capacity != 0 && space.free < mebibytes << 20;  // A file system with no limit has no capacity.
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  if (has_less_room(parent, 1)) refuse_temporary_folder(parent, ENOSPC);
  std::string name = parent / "vp-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) refuse_temporary_folder(parent, errno);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

// The tool has deleted its half-written output by now, and its message may have found no room either.
void ScratchFolder::blame_if_full(std::string_view messages) const {
  constexpr std::uintmax_t kLargestOutputMib = 512;
  const auto names = [messages](int error) { return messages.find(std::strerror(error)) != std::string_view::npos; };
  if (names(ENOSPC) || names(EDQUOT) || (messages.empty() && has_less_room(path_, kLargestOutputMib)))
    refuse_temporary_folder(path_.parent_path(), ENOSPC);
}

}  // namespace vp
