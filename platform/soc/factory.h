#pragma once

#include <memory>

#include "models/core/config.h"
#include "models/memory/config.h"
#include "models/memory/ram.h"
#include "platform/soc/soc_config.h"

// Make the RTL or the twin, as a config's fidelity says.

namespace vp {

class Clock;
class LlcBlock;
class Tile;

/// False in a build without Verilator, where every block is its twin. Whoever asks for RTL must look here first.
bool has_rtl();

std::unique_ptr<Tile> make_tile(Clock& clock, unsigned hart, const SocConfig& soc);
/// The twin also stands in for a geometry that the RTL does not have.
std::unique_ptr<LlcBlock> make_llc(Clock& clock, const LlcConfig& config);
std::unique_ptr<Memory> make_dram(Clock& clock, const DramConfig& config);

}  // namespace vp
