#pragma once

#include <memory>

#include "models/core/config.h"
#include "models/memory/config.h"
#include "models/monitor/config.h"

// The one place that chooses between each block's RTL and its C++ twin.

namespace vp {

class Clock;
class LlcBlock;
class Tile;

/// False in a build without Verilator, where every block is its twin. Whoever asks for RTL must look here first.
bool has_rtl();

std::unique_ptr<Tile> make_tile(Clock& clock, unsigned hart, const TileConfig& config);
/// The twin also stands in for a geometry that the RTL does not have.
std::unique_ptr<LlcBlock> make_llc(Clock& clock, const LlcConfig& config);
/// These two blocks take their form from the configuration that they are built with.
ApmuConfig with_form(ApmuConfig config);
SpuConfig with_form(SpuConfig config, Fidelity wanted);

}  // namespace vp
