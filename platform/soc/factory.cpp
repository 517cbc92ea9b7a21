#include "platform/soc/factory.h"

#include <fmt/core.h>

#include "models/core/fast/fast_tile.h"
#include "models/core/rtl/rtl_tile.h"
#include "models/memory/llc.h"
#include "models/memory/rtl/verilated_llc.h"

namespace vp {
namespace {

// A discarded `if constexpr` branch needs no definition of what it calls.
constexpr bool kBuiltWithRtl = VP_HAS_RTL != 0;

Fidelity available(Fidelity wanted) { return kBuiltWithRtl ? wanted : Fidelity::kFast; }

}  // namespace

bool has_rtl() { return kBuiltWithRtl; }

std::unique_ptr<Tile> make_tile(Clock& clock, unsigned hart, const TileConfig& config) {
  const std::string name = fmt::format("tile{}", hart);
  if constexpr (kBuiltWithRtl) {
    if (config.fidelity == Fidelity::kRtl) return make_rtl_tile(name.c_str(), clock, hart);
  }
  return make_fast_tile(name.c_str(), clock, hart, config);
}

std::unique_ptr<LlcBlock> make_llc(Clock& clock, const LlcConfig& config) {
  if constexpr (kBuiltWithRtl) {
    if (config.fidelity == Fidelity::kRtl && config.fits_rtl()) return make_verilated_llc("llc", clock);
  }
  return std::make_unique<Llc>("llc", clock, config);
}

ApmuConfig with_form(ApmuConfig config) {
  config.fidelity = available(config.fidelity);
  return config;
}

SpuConfig with_form(SpuConfig config, Fidelity wanted) {
  config.fidelity = available(wanted);
  return config;
}

}  // namespace vp
