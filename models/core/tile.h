#pragma once

#include <memory>
#include <optional>
#include <span>

#include "models/bus/snoop_port.h"
#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/core/cached_line.h"
#include "models/core/core_observer.h"
#include "models/core/interrupt_pins.h"
#include "models/core/replay_counts.h"
#include "models/core/tile_debug.h"
#include "models/registers/register_map.h"

namespace vp {

struct CoreState;

/// One core with its L1 caches and its EVU: the ports that rtl/rtl_tile.h and fast/fast_tile.h share.
class Tile : public Block, public ObservedCore, private SnoopedCache {
 public:
  /// Before cycle 0: lets the core start at `entry` in machine mode. Otherwise it stays in reset.
  virtual void start_at(Address entry) = 0;
  /// Makes the source ID of the EVU's packets the core's privilege mode.
  void tag_events_with_privilege() { tags_privilege_ = true; }
  /// From cycle 0: while held, the first instruction is kept from the core. Until that has been fetched, it costs
  /// nothing.
  void hold_start(bool held) { held_ = held; }
  virtual Cycle held_cycles() const = 0;
  void add_observer(CoreObserver& observer) { observers_.add(observer); }

  InitiatorSocket& bus() { return bus_.socket; }
  SnoopPort& snoops() { return snoops_; }
  TargetSocket& evu_registers() { return evu_port_.socket(); }
  Output<EventPacket> events{"events"};
  /// The PLIC's contexts and the CLINT's lines, of all harts.
  Input<InterruptLines> external_interrupts{*this};
  Input<InterruptLines> software_interrupts{*this};
  Input<InterruptLines> timer_interrupts{*this};

  /// Reads physical memory as a load would, in no time. False if part of it is unmapped.
  bool peek(Address address, std::span<std::uint8_t> data);
  virtual std::optional<CachedLine> cached_line(Address line) const = 0;
  // pc(), stores_performed() and data_cache_idle() are exact between cycles, and at a gate.

  /// The oldest instruction in the pipeline; meaningless if there is none.
  virtual Address pc() const = 0;
  virtual bool timer_interrupt_enabled() const = 0;
  std::uint64_t stores_committed() const { return history().store_count; }
  /// How many of those are known to be in the data cache or at their device.
  virtual std::uint64_t stores_performed() const = 0;
  /// For the trap CSRs of both modes, the delegations, satp, mcycle, and fcsr with its parts even while the FPU is off;
  /// perhaps none for any other.
  virtual std::optional<std::uint64_t> read_csr(unsigned number) const = 0;
  virtual std::uint8_t privilege() const = 0;
  virtual ReplayCounts replay_counts() const { return {}; }

  /// Before cycle 0.
  virtual void set_gate(CommitGate& gate) = 0;
  /// Null for the RTL.
  virtual TileEditor* editor() { return nullptr; }
  /// Changes a byte if it is cached, and no line's state. The RTL leaves its instruction cache alone.
  virtual void patch_caches(Address address, std::uint8_t byte) = 0;
  /// The same for the data cache alone, between cycles. The next cycle is the first to see it, at both fidelities.
  virtual void patch_data_cache(Address address, std::span<const std::uint8_t> bytes) = 0;
  /// An integer register other than x0, right after the cycle in which a fence committed: the pipeline is then empty.
  virtual std::uint64_t read_register(unsigned number) const = 0;
  virtual void patch_register(unsigned number, std::uint64_t value) = 0;
  /// No line is on its way into the data cache or out of it.
  virtual bool data_cache_idle() const = 0;

  /// Between cycles: stops the commits for good, if the core waits in `wfi` or has committed in the last cycle. The
  /// next instruction has then done nothing that others can notice, and never will. Returns whether the core is frozen.
  virtual bool freeze() = 0;
  /// Of a frozen core that was started, once its stores have been performed.
  virtual std::optional<CoreState> frozen_state() const = 0;
  /// Before cycle 0: starts the core in this state, with empty caches, TLBs and predictors.
  virtual void restore(const CoreState& state) = 0;

 protected:
  Tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart);

  /// Brings `interrupts_` up to date, and returns whether a line changed.
  bool take_interrupts(Cycle now) {
    return (external_interrupts.ready(now) || software_interrupts.ready(now) || timer_interrupts.ready(now)) &&
           read_interrupts(now);
  }
  bool expects_interrupts() const {
    return !external_interrupts.empty() || !software_interrupts.empty() || !timer_interrupts.empty();
  }
  bool has_just_committed() const {
    return history().commits.count() != 0 && history().commits.last().cycle == clock().now();
  }
  bool has_performed_its_stores() const { return stores_performed() == stores_committed() && data_cache_idle(); }
  static unsigned evu_word_of(const WordAccess& access);
  /// Ends the word that waits at `evu_port_`.
  void complete_evu(const WordAccess& access, std::uint32_t read_data);

  InterruptPins interrupts_;
  bool held_ = false;
  bool frozen_ = false;
  bool tags_privilege_ = false;
  ManagerPort bus_{"bus", *this};
  SnoopPort snoops_{*this, *this};
  WordPort evu_port_{"evu_registers", *this, [this](const WordAccess& access) { return debug_evu(access); }};
  CoreObservers observers_{*this};

 private:
  /// Returns the word as it was.
  virtual std::uint32_t debug_evu(const WordAccess& access) = 0;
  /// Copies over a debug read the lines that have left the data cache, and are nowhere else yet.
  virtual void overlay_in_flight(Payload& read) const = 0;

  bool read_interrupts(Cycle now);
  void overlay(Payload& read) const override;

  unsigned hart_;
  RegisterMap evu_map_;
};

}  // namespace vp
