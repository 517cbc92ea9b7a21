#pragma once

namespace vp {

/// Which form of a block is simulated: the Verilated RTL, or its C++ twin.
enum class Fidelity { kRtl, kFast };

}  // namespace vp
