#include "platform/soc/factory.h"

#include <fmt/core.h>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/pairing.h"
#include "models/core/fast/fast_tile.h"
#include "models/core/rtl/rtl_tile.h"
#include "models/memory/ddr4.h"
#include "models/memory/llc.h"
#include "models/memory/rtl/verilated_llc.h"

namespace vp {

bool has_rtl() { return VP_HAS_RTL != 0; }

std::unique_ptr<Tile> make_tile(Clock& clock, unsigned hart, const SocConfig& soc) {
  const TileConfig& config = soc.tiles.at(hart);
  ReplayConfig replay = soc.replay;
  replay.bytes /= soc.cores;
  const std::string name = fmt::format("tile{}", hart);
  return make_at(
      config.fidelity, [&] { return make_rtl_tile(name.c_str(), clock, hart); },
      [&] { return make_fast_tile(name.c_str(), clock, hart, config, replay); });
}

std::unique_ptr<LlcBlock> make_llc(Clock& clock, const LlcConfig& config) {
  return make_at(
      config.fits_rtl() ? config.fidelity : Fidelity::kFast, [&] { return make_verilated_llc("llc", clock); },
      [&] { return std::make_unique<Llc>("llc", clock, config); });
}

std::unique_ptr<Memory> make_dram(Clock& clock, const DramConfig& config) {
  if (config.has_banks()) return std::make_unique<Ddr4>("dram", clock, VP_DRAM_BASE, VP_DRAM_SIZE, config);
  return std::make_unique<Ram>("dram", clock, VP_DRAM_BASE, VP_DRAM_SIZE, config);
}

}  // namespace vp
