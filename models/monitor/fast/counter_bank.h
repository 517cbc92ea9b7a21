#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "models/monitor/apmu_logic.h"
#include "models/monitor/errata.h"

namespace vp {

/// A bit for each counter.
using CounterMask = std::uint32_t;

/// The bit of the counter that a counter instruction names; none for an index beyond them.
constexpr CounterMask counter_bit(std::uint32_t index) { return index < VP_NUM_COUNTERS ? 1U << index : 0; }

/// The counters that have had an event, and those of them whose overflow bit one has changed.
struct CounterHistory {
  CounterMask counted = 0;
  CounterMask overflowed = 0;
};

/// The twin of vp_apmu_selector.sv and vp_apmu_counters.sv, with each counter's registers. It visits only the counters
/// that a packet selects.
class CounterBank {
 public:
  explicit CounterBank(Errata errata) : errata_(errata) {}

  CounterMask selecting(unsigned port_index, const EventPacket& packet) const {
    return by_port_[port_index + 1] & by_id_[packet.id % kFieldValues] & by_source_[packet.source % kFieldValues];
  }

  /// The counters that select any packet, and the ports on which `counters` do.
  CounterMask selective() const { return selective_; }
  std::uint32_t ports_of(CounterMask counters) const;
  /// The counters that drop the packets of all but one port in a cycle, so that count_late() cannot serve them.
  CounterMask order_sensitive() const { return info_enabled_ & many_ports_; }
  /// All that these packed packets do in their three cycles, at once.
  void count_late(unsigned port_index, std::span<const std::uint32_t> packets);

  /// The counters that have an event in this cycle, and those that have one now or in the next.
  CounterMask events() const { return (matched_ & ~info_enabled_) | (sliced_ & info_enabled_); }
  CounterMask under_way() const { return matched_ | sliced_; }
  /// Those of `counters` whose overflow bit their event of this cycle changes.
  CounterMask overflow_changes(CounterMask counters) const;

  /// Ends a cycle in which the events of `overruled` lose to another writer. Those writes follow the call.
  void step(const PortPackets* packets, CounterMask overruled) {
    interrupts_ = next_interrupts();
    if (under_way() != 0) apply_events(overruled);
    if (packets != nullptr) match(*packets);
  }

  InterruptLines interrupts() const { return interrupts_; }
  bool interrupts_settled() const { return interrupts_ == next_interrupts(); }
  CounterMask irq_enabled() const { return irq_enabled_; }
  CounterMask pending() const { return pending_; }
  CounterMask overflow() const { return overflow_; }
  std::uint32_t value(unsigned index) const { return counters_[index].value; }
  /// For a counter instruction, which can name any index.
  std::uint32_t value_or_zero(std::uint32_t index) const { return index < VP_NUM_COUNTERS ? value(index) : 0; }
  /// Since the last call.
  CounterHistory take_history() { return std::exchange(history_, {}); }

  void set_value(unsigned index, std::uint32_t value) {
    counters_[index].value = value & VP_COUNTER_VALUE_MASK;
    assign(overflow_, index, (value & VP_COUNTER_OVERFLOW) != 0);
  }
  void clear_pending(CounterMask counters) { pending_ &= ~counters; }
  void reload(CounterMask counters);

  /// At an address in a counter's page.
  std::uint32_t read(std::uint32_t address) const;
  void write(std::uint32_t address, std::uint32_t word);

 private:
  static constexpr unsigned kFieldValues = 16;
  /// For each value of a packet's field, the counters that accept it.
  using Acceptors = std::array<CounterMask, kFieldValues>;

  struct Counter {
    std::uint32_t value = 0;
    std::uint32_t event_sel = 0;
    std::uint32_t event_info = 0;
    std::uint32_t budget = 0;
    unsigned opcode = VP_OP_ADD;
    /// Of the packets of the last cycle, and the slice of the one before.
    std::uint32_t ports_matched = 0;
    std::uint32_t info = 0;
    std::uint32_t operand = 0;
  };

  static void assign(CounterMask& mask, unsigned index, bool set) {
    mask = (mask & ~(1U << index)) | static_cast<CounterMask>(set) << index;
  }

  InterruptLines next_interrupts() const {
    return (overflow_ & irq_enabled_) | errata_.stuck_lines(interrupts_, irq_enabled_);
  }
  /// What a counter's event makes of its value; nothing if the condition fails.
  std::optional<std::uint32_t> updated(unsigned index, std::uint32_t ports, std::uint32_t x) const;
  std::optional<std::uint32_t> updated(unsigned index) const {
    return updated(index, counters_[index].ports_matched, counters_[index].operand);
  }
  void count_sliced(CounterMask counters, std::uint32_t info);
  void store(unsigned index, std::uint32_t value);
  void apply(unsigned index, std::optional<std::uint32_t> value);
  void apply_events(CounterMask overruled);
  void match(const PortPackets& packets);
  void select(unsigned index, std::uint32_t event_sel);

  Errata errata_;
  CounterMask matched_ = 0;
  CounterMask sliced_ = 0;
  CounterMask info_enabled_ = 0;
  CounterMask selective_ = 0;
  CounterMask many_ports_ = 0;
  CounterMask irq_enabled_ = 0;
  CounterMask pending_ = 0;
  CounterMask overflow_ = 0;
  InterruptLines interrupts_ = 0;
  CounterHistory history_;
  Acceptors by_port_{};
  Acceptors by_id_{};
  Acceptors by_source_{};
  std::array<Counter, VP_NUM_COUNTERS> counters_;
};

}  // namespace vp
