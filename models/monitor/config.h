#pragma once

#include <algorithm>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"

namespace vp {

struct SpuConfig {
  /// A packet's source is (AXI ID >> source_shift) & source_mask.
  unsigned source_shift = 0;
  unsigned source_mask = 1;
  /// Cycles between the SPU's output and the APMU's port, 0 to 14.
  Cycle extra_delay = 0;
  /// Not 0: a fault, by which one packet in this many is lost.
  std::uint32_t drop_every = 0;
};

struct ApmuConfig {
  /// A power of two, 256 to VP_ISPM_MAX_SIZE.
  std::uint32_t ispm_bytes = VP_ISPM_SIZE;
  /// A power of two, 1024 to VP_DSPM_MAX_SIZE.
  std::uint32_t dspm_bytes = VP_DSPM_SIZE;
  /// What the clock crossing adds between a core's SPU and its port, 0 to 14.
  Cycle crossing_cycles = 4;

  Address dspm_base() const { return std::max<Address>(VP_DSPM_BASE, VP_ISPM_BASE + ispm_bytes); }
};

}  // namespace vp
