#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/guest/image.h"

namespace vp {

/// "policy.c:31", or "events.h:69 inlined at policy.c:31", from the program's DWARF. None without debug information.
std::optional<std::string> source_line(const Image& image, Address pc);

/// The lines at which the compiler has put a copy of the function at `entry` in place of a call. None if
/// the DWARF does not describe the function.
std::optional<std::vector<std::string>> inlined_calls(const Image& image, Address entry);

}  // namespace vp
