#pragma once

#include <memory>

#include "models/bus/fidelity.h"
#include "models/memory/llc.h"
#include "models/memory/rtl/verilated_llc.h"

namespace vp::test {

inline std::unique_ptr<LlcBlock> make_llc(Fidelity fidelity, Clock& clock) {
  if (fidelity == Fidelity::kRtl) return make_verilated_llc("llc", clock);
  return std::make_unique<Llc>("llc", clock, LlcConfig{});
}

}  // namespace vp::test
