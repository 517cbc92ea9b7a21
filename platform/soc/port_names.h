#pragma once

#include <array>

namespace vp {

/// The wired event ports, from port 1, as scenarios and results.json name them.
inline constexpr std::array kPortNames = {"evu0", "evu1", "evu2", "evu3", "spu0", "spu1", "spu2", "spu3", "memory"};

}  // namespace vp
