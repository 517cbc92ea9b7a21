#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "models/bus/cycle.h"

namespace vp {

/// What a blocked PE waits for. A hold ends none of these, and nothing ends a `wfi`: no interrupt reaches the PE.
/// kHung, an erratum, is a load or store that is never answered.
enum class PeWait : std::uint8_t { kNone, kPending, kOverflow, kInterrupt, kHung };

struct PeTrap {
  std::uint32_t pc = 0;
  std::uint32_t cause = 0;
  std::uint32_t tval = 0;
  bool operator==(const PeTrap&) const = default;
};

/// An instruction of the PE that has retired or trapped.
struct PeCommit {
  std::uint32_t pc = 0;
  /// A compressed instruction is given as its 32-bit equivalent. 0 if it has none, or could not be fetched.
  std::uint32_t instruction = 0;
  bool compressed = false;
  std::uint8_t privilege = 0;
  /// 0 if no register was written.
  std::uint8_t rd = 0;
  std::uint32_t rd_value = 0;
  /// Of a load or store, and of a store; otherwise 0.
  std::uint32_t memory_address = 0;
  std::uint32_t store_data = 0;
  std::optional<PeTrap> trap{};
  bool operator==(const PeCommit&) const = default;
};

struct TimedPeCommit {
  PeCommit commit;
  Cycle cycle = 0;

  /// For one that is no trap, and never was. `fixed` has the fields up to `rd`.
  void fill(const PeCommit& fixed, std::uint32_t rd_value, std::uint32_t address, std::uint32_t stored, Cycle now) {
    std::memcpy(static_cast<void*>(&commit), &fixed, offsetof(PeCommit, rd_value));
    commit.rd_value = rd_value;
    commit.memory_address = address;
    commit.store_data = stored;
    cycle = now;
  }
};

/// One turn of a loop that the PE is about to repeat.
struct PeLoop {
  std::span<const std::uint32_t> pcs;
  /// Bit i is register xi.
  std::uint32_t written_registers = 0;
};

class PeObserver {
 public:
  virtual ~PeObserver() = default;
  virtual void on_commit(const PeCommit& commit, Cycle now) = 0;
  /// The C++ twin skips a loop's turns only if all observers agree. They are still told of the first two and of the
  /// last, with the right cycles but perhaps late: by the time that Apmu::pe_status() returns.
  virtual bool can_miss(const PeLoop& /*loop*/) const { return false; }

  /// The twin runs ahead of the clock only if all observers can wait for the commits that show nowhere else. Those are
  /// in machine mode, do not trap or wait, reach no memory but the DSPM, and do not set `sp` below stack_limit(). They
  /// may then come late, in order and in batches: by the next other commit, or the time that Apmu::pe_status() returns.
  /// This and stack_limit() are asked once, when the observer is added.
  virtual bool can_wait() const { return false; }
  virtual std::uint32_t stack_limit() const { return 0; }
  /// A batch is never empty.
  virtual void on_commits(std::span<const TimedPeCommit> commits) {
    for (const auto& [commit, cycle] : commits) on_commit(commit, cycle);
  }
};

/// The state of the APMU's processing element at the end of the last cycle simulated.
struct PeStatus {
  /// Status bit 0 is set and the PE has stopped.
  bool held = true;
  /// The instruction being executed, or else the last one that was.
  std::uint32_t pc = 0;
  PeWait wait = PeWait::kNone;
  /// The counters that a blocked `cnt.wfp` or `cnt.wfo` watches.
  std::uint32_t wait_mask = 0;
  /// The address of the access, with kHung.
  std::uint32_t hung_at = 0;
  std::uint64_t instructions = 0;
  std::uint64_t traps = 0;
  /// Valid if `traps` is not 0.
  PeTrap first_trap;
  bool operator==(const PeStatus&) const = default;
};

}  // namespace vp
