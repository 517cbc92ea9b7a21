#pragma once

#include <memory>

#include "models/bus/fidelity.h"
#include "models/memory/llc.h"
#include "models/memory/rtl/verilated_llc.h"
#include "tests/support/has_rtl.h"

namespace vp::test {

inline std::unique_ptr<LlcBlock> make_llc(Fidelity fidelity, Clock& clock) {
  if constexpr (kHasRtl) {
    if (fidelity == Fidelity::kRtl) return make_verilated_llc("llc", clock);
  }
  return std::make_unique<Llc>("llc", clock, LlcConfig{});
}

}  // namespace vp::test
