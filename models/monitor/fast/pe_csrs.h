#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/monitor/apmu_state.h"
#include "models/monitor/pe_status.h"

namespace vp {

/// The twin of ibex_cs_registers.sv, with no interrupt, debug mode or PMP.
class PeCsrs {
 public:
  /// What each counter counts, by its number.
  enum Event : unsigned {
    kCycle = 0,
    kRetired = 2,
    kDataWait,
    kFetchWait,
    kLoad,
    kStore,
    kJump,
    kBranch,
    kTakenBranch,
    kRetiredCompressed,
    kMultiplyWait,
    kDivideWait,
    kNumCounters
  };
  using Counters = std::array<std::uint64_t, kNumCounters>;
  /// What a short run adds to each. In vectors, so that a sum costs two of the host's instructions.
  class Increments {
   public:
    std::uint16_t operator[](unsigned index) const { return index < kLanes ? low_[index] : high_[index - kLanes]; }
    void set(unsigned index, std::uint16_t value) {
      Vector& half = index < kLanes ? low_ : high_;
      half[index % kLanes] = value;
    }
    void operator+=(const Increments& other) {
      low_ += other.low_;
      high_ += other.high_;
    }

   private:
    static constexpr unsigned kLanes = 8;
    using Vector [[gnu::vector_size(2 * kLanes)]] = std::uint16_t;
    Vector low_{};
    Vector high_{};
  };

  static constexpr std::uint8_t kMachineMode = 3;

  void count(Event event, std::uint64_t times = 1) { counters_[event] += (inhibited_ >> event & 1) != 0 ? 0 : times; }
  /// In machine mode, with every counter running.
  bool is_plain() const { return inhibited_ == 0 && privilege_ == kMachineMode; }
  const Counters& counters() const { return counters_; }
  Counters& counters() { return counters_; }

  /// Nothing if the access is illegal.
  std::optional<std::uint32_t> read(unsigned number, bool writes) const;
  /// In any privilege mode.
  std::optional<std::uint32_t> value_of(unsigned number) const;
  /// Call it before counting the cycle and the instruction.
  void write(unsigned number, std::uint32_t value);
  /// Writing it may enable an interrupt, so Ibex flushes its pipeline.
  static bool flushes(unsigned number);

  std::uint8_t privilege() const { return privilege_; }
  bool forbids_wfi() const;
  void boot(std::uint32_t address);
  /// These two return where to go on.
  std::uint32_t enter_trap(const PeTrap& trap);
  std::uint32_t leave_trap();

  void save(ApmuState& state) const;
  void restore(const ApmuState& state);

 private:
  void write_counter(unsigned index, bool high, std::uint32_t value);
  /// 1 if a counter adds 1 in the cycle of a CSR instruction.
  std::uint64_t step_of(unsigned index) const;

  Counters counters_{};
  std::uint32_t inhibited_ = 0;
  std::uint8_t privilege_ = kMachineMode;
  /// MPIE is set from reset.
  std::uint32_t mstatus_ = 1U << 7;
  std::uint32_t mie_ = 0;
  std::uint32_t trap_vector_ = 0;
  std::uint32_t mscratch_ = 0;
  std::uint32_t mepc_ = 0;
  std::uint32_t mcause_ = 0;
  std::uint32_t mtval_ = 0;
  std::uint32_t cpuctrlsts_ = 0;
};

}  // namespace vp
