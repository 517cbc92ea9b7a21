#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/bus/snoop_port.h"
#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/core/axi_pin_adapter.h"
#include "models/core/core_observer.h"

class Vvp_tile;

namespace vp {

template <typename Model>
class VerilatedDesign;

/// The MOESI state of a line in a data cache.
struct CachedLine {
  L1Line data{};
  bool dirty = false;
  bool shared = false;
};

/// One core with its L1 caches and its EVU: the Verilated rtl/tile/vp_tile.sv. It sleeps while the core is in `wfi`.
class Tile final : public Block {
 public:
  Tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart);
  ~Tile() override;

  /// Before cycle 0: lets the core start at `entry` in machine mode. Otherwise it stays in reset.
  void start_at(Address entry);
  /// Makes the source ID of the EVU's packets the core's privilege mode.
  void tag_events_with_privilege() { tags_privilege_ = true; }
  /// From cycle 0: while held, the first instruction is kept from the core. Until that has been fetched, it costs
  /// nothing.
  void hold_start(bool held) { held_ = held; }
  Cycle held_cycles() const { return held_cycles_; }
  void add_observer(CoreObserver& observer) { observers_.push_back(&observer); }

  InitiatorSocket& bus() { return bus_.socket; }
  TargetSocket& snoops() { return snoops_.socket(); }
  TargetSocket& evu_registers() { return evu_port_.socket(); }
  Output<EventPacket> events{"events"};
  /// The PLIC's contexts and the CLINT's lines, of all harts.
  Input<InterruptLines> external_interrupts{*this};
  Input<InterruptLines> software_interrupts{*this};
  Input<InterruptLines> timer_interrupts{*this};

  Cycle tick(Cycle now) override;

  /// Reads physical memory as a load would, in no time. False if part of it is unmapped.
  bool peek(Address address, std::span<std::uint8_t> data);
  std::optional<CachedLine> cached_line(Address line) const;
  /// The oldest instruction in the pipeline; stale if there is none.
  Address pc() const;
  bool timer_interrupt_enabled() const;
  std::uint64_t stores_committed() const { return stores_committed_; }
  /// How many of those are known to be in the data cache or at their device.
  std::uint64_t stores_performed() const { return stores_performed_; }

 private:
  Vvp_tile& rtl() const;
  /// Returns whether a line changed.
  bool drive_interrupts(Cycle now);
  bool asleep() const;
  /// Answers a snoop without the RTL if the cache is known to be idle and to lack the line. Returns when it is due.
  Cycle snoop_asleep(Cycle now);
  void drive_bus();
  void sample_bus();
  void report(Cycle now);
  void enter_scope() const;
  unsigned overlay(Payload& read) const;
  std::uint32_t debug_evu(const WordAccess& access);

  unsigned hart_;
  bool started_ = false;
  bool held_ = false;
  Cycle held_cycles_ = 0;
  bool tags_privilege_ = false;
  std::unique_ptr<VerilatedDesign<Vvp_tile>> design_;
  /// For calls into the RTL.
  void* scope_;
  ManagerPort bus_{"bus", *this};
  AxiPinAdapter adapter_{bus_};
  SnoopPort snoops_{*this, [this](Payload& read) { return overlay(read); }};
  WordPort evu_port_{"evu_registers", *this, [this](const WordAccess& access) { return debug_evu(access); }};
  std::vector<CoreObserver*> observers_;

  Cycle next_cycle_ = 0;
  unsigned quiet_cycles_ = 0;
  bool waiting_ = false;
  std::uint64_t stores_committed_ = 0;
  std::uint64_t stores_taken_ = 0;
  std::uint64_t stores_performed_ = 0;
};

}  // namespace vp
