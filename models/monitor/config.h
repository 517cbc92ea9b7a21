#pragma once

#include <algorithm>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"
#include "models/bus/fidelity.h"
#include "models/monitor/clock_ratio.h"

namespace vp {

struct SpuConfig {
  /// A packet's source is (AXI ID >> source_shift) & source_mask.
  unsigned source_shift = 0;
  unsigned source_mask = 1;
  /// Cycles between the SPU's output and the APMU's port, 0 to 14.
  Cycle extra_delay = 0;
  /// Not 0: a fault, by which one packet in this many is lost.
  std::uint32_t drop_every = 0;
  Fidelity fidelity = Fidelity::kRtl;
};

struct ApmuConfig {
  static constexpr std::uint32_t kMaxFifoDepth = 64;

  /// A power of two, 256 to VP_ISPM_MAX_SIZE.
  std::uint32_t ispm_bytes = VP_ISPM_SIZE;
  /// A power of two, 1024 to VP_DSPM_MAX_SIZE.
  std::uint32_t dspm_bytes = VP_DSPM_SIZE;
  /// The latency of a clock crossing, 0 to 14. On the SoC's clock only the cores' SPUs have one, as a fixed delay.
  Cycle crossing_cycles = 4;
  /// Of the SoC's clock. At any other rate than 100, each event port has a FIFO.
  std::uint32_t clock_percent = ClockRatio::kSame;
  /// A power of two, 2 to kMaxFifoDepth.
  std::uint32_t fifo_depth = 16;
  /// The EVUs put their core's privilege mode into the source ID.
  bool evu_privilege = false;
  /// Have the board's bugs, those of its PLIC too.
  bool errata = false;
  Fidelity fidelity = Fidelity::kRtl;
  /// False: the twin steps its PE, and counts each packet in its cycle.
  bool replay = true;

  bool has_own_clock() const { return clock_percent != ClockRatio::kSame; }
  ClockRatio ratio() const { return ClockRatio(clock_percent); }
  Address dspm_base() const { return std::max<Address>(VP_DSPM_BASE, VP_ISPM_BASE + ispm_bytes); }
};

}  // namespace vp
