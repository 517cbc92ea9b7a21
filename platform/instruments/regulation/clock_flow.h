#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/isa/encoding.h"
#include "models/monitor/pe_status.h"

namespace vp {

/// An instruction that compares the time with a deadline. All are in the units of the firmware's clock.
struct TimeCheck {
  std::uint32_t now = 0;
  std::uint32_t deadline = 0;
  /// The earlier reading that the deadline was computed from, if any.
  std::optional<std::uint32_t> base{};
  /// It is a branch back to the reading of the clock.
  bool closes_spin = false;

  bool is_due() const { return static_cast<std::int32_t>(now - deadline) >= 0; }
};

/// Follows the PE's readings of `mcycle` and of the APMU's timer through sums, differences and memory, and so finds
/// the deadlines of firmware that has no symbols and keeps no log.
class ClockFlow {
 public:
  /// Call for each instruction that retires.
  std::optional<TimeCheck> follow(const PeCommit& commit);

  /// A short cut, for an instruction that reaches no memory but the DSPM. False, with nothing done, if it could have to
  /// do with the time.
  bool pass(const PeCommit& commit) {
    const std::uint32_t bits = commit.instruction;
    const unsigned opcode = isa::field(bits, 6, 0);
    if (((times_ >> isa::field(bits, 19, 15) | times_ >> isa::field(bits, 24, 20)) & 1) != 0) return false;
    if (opcode >= isa::kOpcodeJal) return false;  // Or reads a CSR.
    if (commit.memory_address != 0 && stored_at(commit.memory_address).address == commit.memory_address) return false;
    values_[commit.rd] = commit.rd_value;
    times_ &= ~(1U << commit.rd);
    return true;
  }

 private:
  /// How a word depends on the clock.
  struct Source {
    /// 1 if it rises with `reading`, -1 if it falls, and 0 if it is no time.
    int sign = 0;
    std::uint32_t reading = 0;
    std::optional<std::uint32_t> base{};
  };
  struct Word {
    std::uint32_t value = 0;
    Source source{};
  };
  struct Stored {
    std::uint32_t address = 0;
    Source source{};
  };

  Word word(unsigned index) const { return {values_[index], (times_ >> index & 1) != 0 ? sources_[index] : Source{}}; }
  Stored& stored_at(std::uint32_t address) { return memory_[address / 4 % memory_.size()]; }
  bool is_current(const Source& source) const { return source.sign != 0 && source.reading == latest_; }
  Source read_clock(const PeCommit& commit);
  bool branches_to_reading(const PeCommit& branch) const;
  Source sum(Source a, Source b, int sign_of_b) const;
  std::optional<TimeCheck> compare(const Word& a, const Word& b) const;

  std::uint32_t latest_ = 0;
  /// Of that reading, and of the last call, which may have made it.
  std::array<std::uint32_t, 2> reading_pcs_{};
  /// Of the registers. Only those in `times_` have a source.
  std::uint32_t times_ = 0;
  std::array<std::uint32_t, 32> values_{};
  std::array<Source, 32> sources_{};
  /// Direct-mapped: firmware keeps few times.
  std::array<Stored, 256> memory_{};
};

}  // namespace vp
