#pragma once

#include <array>
#include <vector>

#include "models/devices/peripheral.h"
#include "platform/cli/pe_test/test_case.h"
#include "platform/soc/soc_builder.h"

namespace vp::pe_test {

/// The four EVUs' registers, so that an event reaches only the slots that firmware has given to it.
class EvuRegisters final : public Peripheral {
 public:
  EvuRegisters(const sc_core::sc_module_name& name, Clock& clock);
  /// A bit for each slot that has this event code.
  unsigned slots_with(unsigned core, unsigned code) const;

 private:
  std::array<std::uint32_t, VP_NUM_CORES * VP_EVU_STRIDE / sizeof(std::uint32_t)> words_{};
};

/// Stands for the EVUs and SPUs. Events that meet on a port queue, the earliest first, unless one packet can carry
/// both.
class EventPlayer final : public Block {
 public:
  EventPlayer(const sc_core::sc_module_name& name, SocBuilder& soc, const EvuRegisters& evus,
              std::vector<Burst> bursts);
  Cycle tick(Cycle now) override;

  /// The longest that an event has waited for its port.
  Cycle longest_wait() const { return longest_wait_; }

 private:
  struct Playing {
    const Burst* burst = nullptr;
    std::uint64_t sent = 0;
    Cycle due() const { return burst->span.from + sent * burst->span.length() / burst->count; }
  };

  void play_evu(const EventPort& port, Cycle now);
  void play_spu(const EventPort& port, Cycle now);
  void take(Playing& playing, Cycle now);

  const Topology& topology_;
  Apmu& apmu_;
  const EvuRegisters& evus_;
  /// In the order in which they begin.
  std::vector<Burst> bursts_;
  std::size_t begun_ = 0;
  std::array<std::vector<Playing>, VP_NUM_PORTS + 1> playing_;
  Cycle longest_wait_ = 0;
};

}  // namespace vp::pe_test
