#pragma once

#include <optional>
#include <string>

#include "platform/guest/image.h"

namespace vp {

/// "policy.c:31", or "events.h:69 inlined at policy.c:31", from the program's DWARF. None without debug information.
std::optional<std::string> source_line(const Image& image, Address pc);

}  // namespace vp
