#pragma once

#include <memory>
#include <optional>

#include "models/bus/clock.h"
#include "models/bus/ports.h"
#include "models/bus/wires.h"
#include "models/monitor/config.h"
#include "models/monitor/link_counts.h"
#include "models/monitor/pe_edit.h"
#include "models/monitor/pe_status.h"

namespace vp {

class Archive;

/// Told of two things that only the APMU sees, and that the board does differently.
class ApmuObserver {
 public:
  virtual ~ApmuObserver() = default;
  /// A counter's interrupt line has fallen because it was disabled.
  virtual void on_line_disabled(unsigned counter) = 0;
  /// The bus has read from this address, which is no multiple of 4.
  virtual void on_unaligned_read(Address address) = 0;
};

/// The central performance monitor: an ApmuLogic behind the SoC's ports, and the clock crossing between the two.
/// docs/apmu.md is its reference.
class Apmu : public Block {
 public:
  Apmu(const sc_core::sc_module_name& name, Clock& clock, const ApmuConfig& config);
  ~Apmu() override;

  Cycle tick(Cycle now) override;

  /// The registers, the ISPM and the DSPM, at their absolute addresses. Debug transport costs no cycle and works before
  /// the first one. It reads everything, and writes the scratchpads, Status, Boot address and a counter's value, Event
  /// Sel and Event Info. Use it between runs of the clock: within a cycle, what it sees depends on the order of ticks.
  TargetSocket& bus();
  /// The PE's loads and stores outside the DSPM and the registers, with AXI ID 0.
  InitiatorSocket& manager();
  /// An event port, numbered from 1 to VP_NUM_PORTS.
  Receiver<EventPacket>& port(unsigned number);
  PortCounts port_counts(unsigned number) const;

  /// How many cycles of its own clock have elapsed: what `mcycle` has gained unless firmware wrote it.
  Cycle cycles() const { return ratio().to_own(clock().elapsed()); }
  /// The SoC's cycle in which the PE has lately read this from `mcycle`; 0 if that was before a restore.
  Cycle cycle_of_reading(std::uint32_t mcycle) const;
  ClockRatio ratio() const { return config_.ratio(); }
  const ApmuConfig& config() const { return config_; }
  PeStatus pe_status() const;
  /// Tells the observers of the commits that have waited or were skipped, as pe_status() also does.
  void flush_commits() const;
  /// A bit for each counter whose value the PE, a core or the period reload has replaced since the last call.
  std::uint32_t take_overwritten_counters();
  /// Before cycle 0. Observers are told the SoC's cycle, in which a faster PE can commit several instructions.
  void add_observer(PeObserver& observer);
  void set_observer(ApmuObserver& observer);
  /// For mstatus, mtvec, mscratch, mepc, mcause, mtval and mcycle; perhaps none for any other.
  std::optional<std::uint32_t> read_pe_csr(unsigned number) const;
  /// Sets an integer register of the PE, or kPeProgramCounter.
  PeEdit edit_pe(unsigned number, std::uint32_t value);
  /// Between cycles: the PE is held, waits, or can repeat its instruction.
  bool can_be_saved() const;
  /// Saves it then, or restores it before cycle 0. Packets on their way are not kept.
  void serialize(Archive& archive);

  /// Bit i is the line of counter i.
  Output<InterruptLines> interrupts{"interrupts"};

 private:
  struct Parts;
  ApmuConfig config_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace vp
