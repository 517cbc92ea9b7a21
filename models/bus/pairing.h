#pragma once

#include "models/bus/fidelity.h"

// For the factories alone, which are compiled with VP_HAS_RTL.

namespace vp {

/// Makes a block's RTL or its twin. In a build without Verilator it is the twin, and what `make_rtl` calls needs no
/// definition.
template <typename MakeRtl, typename MakeTwin>
auto make_at(Fidelity fidelity, const MakeRtl& make_rtl, const MakeTwin& make_twin) -> decltype(make_rtl()) {
  if constexpr (VP_HAS_RTL != 0) {
    if (fidelity == Fidelity::kRtl) return make_rtl();
  }
  return make_twin();
}

}  // namespace vp
