#pragma once

#include <functional>
#include <memory>

#include "models/bus/tap.h"
#include "models/memory/coherence_unit.h"
#include "models/memory/crossbar.h"
#include "models/memory/llc_block.h"
#include "models/memory/ram.h"
#include "platform/soc/soc_config.h"

namespace vp {

/// The path from the tiles' ports to memory: coherence unit, crossbar, LLC, DRAM and SRAM.
/// The owner joins llc.memory() to dram.bus(), since it may want a tap in between, and binds the crossbar's managers.
struct MemorySystem {
  MemorySystem(Clock& clock, const SocConfig& config, std::function<void(const UnmappedAccess&)> on_unmapped);

  /// Routes a range of addresses to a socket.
  void attach(TargetSocket& socket, Address base, Address bytes);

  CoherenceUnit ccu;
  Crossbar crossbar;
  /// Between the crossbar and the LLC.
  Tap llc_link;
  std::unique_ptr<LlcBlock> owned_llc;
  LlcBlock& llc;
  Ram dram;
  Ram sram;
};

}  // namespace vp
