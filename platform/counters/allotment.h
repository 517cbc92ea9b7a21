#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/bus/cycle.h"
#include "models/monitor/config.h"
#include "platform/counters/counter_spec.h"

namespace vp {

struct CounterOwner {
  /// Such as "the firmware token_bucket".
  std::string name;
  /// A bit for each counter.
  std::uint32_t counters = 0;
  /// Bit 4 * core + slot.
  std::uint32_t evu_slots = 0;
};

CounterOwner halt_channels(std::uint32_t cores);

/// Where in the APMU and the EVUs each sampled counter lives, and when.
struct Allotment {
  struct Place {
    /// An index into `specs`.
    unsigned spec = 0;
    unsigned counter = 0;
    /// Of its core's EVU, if that is its port.
    unsigned slot = 0;
  };
  using Turn = std::vector<Place>;

  std::vector<CounterSpec> specs;
  /// More than one if the counters are multiplexed.
  std::vector<Turn> turns;
};

/// Takes counters and slots from the top, where firmware that declares nothing is least likely to be.
/// Throws InputError, which names the owners, if they do not suffice.
Allotment allot(std::vector<CounterSpec> specs, const std::vector<CounterOwner>& owners, bool may_multiplex);

/// Throws InputError if a counter selects a privilege mode that the EVUs do not send.
void check_sources(const std::vector<CounterSpec>& specs, const ApmuConfig& apmu);

/// A turn stops counting this long before its end, so that packets on their way do not land in the next turn's.
Cycle turn_guard_cycles(const ApmuConfig& apmu);

/// Throws InputError unless each turn is long enough, and each sample has room for all of them.
void check_multiplexing(std::size_t turns, Cycle turn_cycles, Cycle sample_cycles, const ApmuConfig& apmu);

}  // namespace vp
