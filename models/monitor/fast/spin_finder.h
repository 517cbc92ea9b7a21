#pragma once

#include "models/monitor/fast/spin.h"

namespace vp {

/// Picks a backward jump of the PE, and records the turns from one execution of it to the next.
class SpinFinder {
 public:
  /// Something that no spin can repeat has happened in cycle `now`.
  void disturb(Cycle now) {
    jump_ = kNoJump;
    quiet_from_ = now + kSettleCycles;
  }

  bool is_recording() const { return jump_ != kNoJump; }
  /// They may come late, which only counts them against a later turn.
  void on_events(const CounterHistory& events) {
    turn().events.counted |= events.counted;
    turn().events.overflowed |= events.overflowed;
  }

  void on_retired(const PeStep& step) {
    if (!is_recording()) return;
    if (turn().length == Turn::kMaxSteps) return give_up();
    turn().buffer[turn().length++] = step;
  }

  /// After on_retired() for the backward jump at `pc`, when the next instruction starts in cycle `now`.
  std::optional<Spin> on_jump(std::uint32_t pc, const Pe& pe, Cycle now, std::uint64_t timer, const Scratchpad& dspm) {
    streak_ = std::exchange(last_jump_, pc) == pc ? streak_ + 1 : 0;
    const bool is_promising = note_visit(pc, now);
    if (now < quiet_from_) return std::nullopt;
    if (pc != jump_) {
      if (!is_promising) return std::nullopt;
      if (streak_ < kConvincingStreak && (is_recording() || pc == given_up_)) return std::nullopt;
      jump_ = pc;
      turns_ = 0;
      begin({now, timer, pe.registers(), pe.counters()});
      return std::nullopt;
    }

    const Turn::State end{now, timer, pe.registers(), pe.counters()};
    if (++turns_ >= 2) {
      if (std::optional<Spin> spin = extrapolate(buffers_[current_ ^ 1], turn(), end, dspm)) {
        jump_ = kNoJump;
        visit_of(pc).has_spun = true;
        return spin;
      }
    }
    if (turns_ == kMostTurns) give_up();
    begin(end);
    return std::nullopt;
  }

  /// Of the spin that was just found.
  std::span<const PeStep> steps() const { return buffers_[current_].steps(); }

  /// Tries other jumps first, since this one may close an inner loop.
  void give_up() {
    given_up_ = is_recording() ? jump_ : last_jump_;
    jump_ = kNoJump;
    streak_ = 0;
  }

 private:
  static constexpr std::uint32_t kNoJump = 1;
  /// By then the prefetcher has forgotten that the bus held it up.
  static constexpr Cycle kSettleCycles = 7;
  static constexpr unsigned kConvincingStreak = 4;
  static constexpr unsigned kMostTurns = 4;

  /// Most backward jumps are calls and returns, whose turns would be recorded in vain.
  static constexpr Cycle kLongestTurn = 512;

  struct Visit {
    std::uint32_t pc = kNoJump;
    bool has_spun = false;
    Cycle cycle = 0;
  };

  Visit& visit_of(std::uint32_t pc) { return visits_[pc / 2 % visits_.size()]; }

  /// Whether the jump has closed a spin before, or was taken not long ago.
  bool note_visit(std::uint32_t pc, Cycle now) {
    Visit& visit = visit_of(pc);
    const bool is_known = visit.pc == pc;
    const bool is_recent = is_known && now - visit.cycle <= kLongestTurn;
    visit = {.pc = pc, .has_spun = is_known && visit.has_spun, .cycle = now};
    return is_recent || visit.has_spun;
  }

  Turn& turn() { return buffers_[current_]; }

  void begin(const Turn::State& start) {
    current_ ^= 1;
    turn().start = start;
    turn().events = {};
    turn().length = 0;
  }

  std::uint32_t jump_ = kNoJump;
  std::uint32_t last_jump_ = kNoJump;
  std::uint32_t given_up_ = kNoJump;
  /// How often the last jump has followed itself.
  unsigned streak_ = 0;
  unsigned turns_ = 0;
  unsigned current_ = 0;
  Cycle quiet_from_ = 0;
  std::array<Visit, 256> visits_;
  std::array<Turn, 2> buffers_;
};

}  // namespace vp
