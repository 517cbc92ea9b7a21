#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/bus/snoop_port.h"
#include "models/bus/wires.h"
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
  std::array<std::uint32_t, VP_BOARD_CORES * VP_EVU_STRIDE / sizeof(std::uint32_t)> words_{};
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

/// Does the resident stub's part of vp/halt.h over the bus, and nothing else.
class StubCore final : public Block {
 public:
  /// An idle core is ready from kNever. The channel is read `reaction_cycles` after the line has risen.
  StubCore(const sc_core::sc_module_name& name, Clock& clock, unsigned index, Cycle ready_from, Cycle reaction_cycles,
           std::function<void(const Decision&)> on_decision);
  Cycle tick(Cycle now) override;

  /// When the line rose for a command that has not been read yet; otherwise kNever.
  Cycle unread_since() const {
    if (step_ == Step::kEnable) return kNever;
    return step_ == Step::kRead ? raised_at_ : rise_;
  }

  ManagerPort bus{"bus", *this};
  SnoopPort snoops{*this};
  Input<InterruptLines> interrupts{*this};

 private:
  /// The access that is next, or under way.
  enum class Step { kEnable, kAcknowledge, kNone, kRead };

  void send();
  void finish(const Payload& response);

  unsigned index_;
  Cycle ready_from_;
  Cycle reaction_cycles_;
  std::function<void(const Decision&)> on_decision_;
  PayloadPool pool_;
  Step step_ = Step::kEnable;
  bool sent_ = false;
  bool line_ = false;
  /// The line's latest rise that no read has been started for, and the one that is being read.
  Cycle rise_ = kNever;
  Cycle raised_at_ = 0;
};

struct StandInConfig {
  std::array<bool, VP_BOARD_CORES> idle{};
  Cycle reaction_cycles = 50;
};

/// The APMU, with stand-ins for the cores and for all that makes events. The memories and devices are the SoC's, so the
/// PE finds the same at each address as in a run. SystemC allows one per process.
struct Bench : SocBuilder {
  Bench(const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test);

  /// Whether a core has yet to read a command that was given up to this cycle.
  bool has_unread_command(Cycle cycle) const;

  /// In the order in which the cores read them.
  std::vector<Decision> decisions;
  /// What the PE wrote to the UART.
  std::string console;
  /// The first one stops the clock.
  std::optional<UnmappedAccess> unmapped;

  EvuRegisters evus;
  EventPlayer player;
  std::deque<StubCore> cores;
};

}  // namespace vp::pe_test
