#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/soc/topology.h"

namespace vp {

/// `offset` is one of VP_COUNTER_*.
constexpr Address counter_address(unsigned counter, Address offset = VP_COUNTER_VALUE) {
  return VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * counter + offset;
}
constexpr bool is_in_counters(Address address) {
  return address >= counter_address(0) && address < counter_address(VP_NUM_COUNTERS);
}
constexpr Address evu_slot_address(unsigned core, unsigned slot) {
  return VP_EVU_BASE + VP_EVU_STRIDE * core + VP_EVU_SLOT0 - sizeof(std::uint32_t) * slot;
}

/// What a counter is to count, before it has a place in the APMU.
struct CounterSpec {
  /// What to do with bits `first_bit` to `last_bit` of a packet's info.
  struct Operation {
    unsigned opcode = VP_OP_ADD;
    unsigned first_bit = 0;
    unsigned last_bit = 0;
    unsigned lower = 0;
    unsigned upper = 0;
  };

  std::string name;
  EventPort port;
  /// One of the port's.
  unsigned event = 0;
  std::optional<unsigned> source{};
  /// None: count the packets.
  std::optional<Operation> operation{};

  bool is_evu() const { return port.is_evu(); }
  unsigned evu_core() const { return *port.core; }
  /// A maximum or a minimum, which is not a sum over time.
  bool keeps_extreme() const {
    return operation && (operation->opcode == VP_OP_KEEP_MAX || operation->opcode == VP_OP_KEEP_MIN);
  }

  bool takes_latency() const {
    return operation && port.is_spu() && (event == VP_SPU_READ_RESPONSE || event == VP_SPU_WRITE_RESPONSE);
  }

  /// The registers' values. `slot` matters for an EVU only.
  std::uint32_t event_sel(unsigned slot) const;
  std::uint32_t event_info() const;
};

/// The operation of a counter whose info enable is clear.
inline constexpr unsigned kPlainCount = ~0U;
Vocabulary operation_words();
/// It compares with both limits.
bool takes_range(unsigned opcode);

/// The counters of analysis/models/memory_path.fdl, for one core.
std::vector<CounterSpec> memory_path_counters(const Topology& topology, unsigned core);

}  // namespace vp
