#pragma once

#include <span>
#include <string>

#include "models/monitor/apmu.h"
#include "platform/guest/image.h"

namespace vp {

/// A PC of the PE and its function: in the firmware, or in one of `loadables` that a core has copied into the ISPM.
std::string pe_place(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables);

}  // namespace vp
