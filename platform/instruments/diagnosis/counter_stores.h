#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/core/core_observer.h"
#include "platform/soc/topology.h"

namespace vp {

/// Follows what the PE and the cores store to the counters' registers, by their commits, which name the instruction.
class CounterStores {
 public:
  /// A write of an Event Sel that can never match.
  struct DeadSelector {
    unsigned counter = 0;
    std::uint32_t word = 0;
    /// None for the PE.
    std::optional<unsigned> hart;
    Address pc = 0;
    Cycle cycle = 0;
  };

  explicit CounterStores(Topology topology) : topology_(std::move(topology)) {}

  static bool covers(Address address) {
    return address - VP_APMU_COUNTER0 < Address{VP_NUM_COUNTERS} * VP_COUNTER_STRIDE;
  }
  /// For an address that it covers.
  void on_store(const Store& store, std::optional<unsigned> hart, Cycle now);

  /// The first of each counter, once it is clear that it was no step on the way to another word.
  std::vector<DeadSelector> take_dead_selectors(Cycle now);
  /// `place` is that of the store.
  std::string warning_of(const DeadSelector& write, const std::string& place) const;
  /// All the bits that cores have ever stored to a counter's value.
  std::uint32_t bits_from_cores(unsigned counter) const { return counters_.at(counter).bits_from_cores; }

 private:
  struct Counter {
    std::uint32_t event_sel = 0;
    /// Spares a regulator that turns a counter on and off the check.
    std::uint32_t known_to_match = 0;
    std::uint32_t bits_from_cores = 0;
    std::optional<DeadSelector> dead;
    /// `dead` stands, whatever is written next.
    bool confirmed = false;
    bool reported = false;
  };

  void on_event_sel(const DeadSelector& write);

  Topology topology_;
  std::array<Counter, VP_NUM_COUNTERS> counters_{};
};

}  // namespace vp
