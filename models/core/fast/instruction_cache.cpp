#include "models/core/fast/instruction_cache.h"

namespace vp::cva6 {

bool InstructionCache::step_fully(CycleState& cycle, Request request, FetchedWord& word) {
  const State before = state_;
  bool accepted = false;
  word.valid = false;
  switch (state_) {
    case State::kFlush:
      clear_next_set(data_cache_.flushing());
      cycle.moved();
      break;
    case State::kIdle:
      if (flush_wanted_ || (mode_.icache_on && !on_)) {
        state_ = State::kFlush;
      } else {
        accepted = accept(request);
      }
      break;
    case State::kRead:
      accepted = read(cycle, request, word);
      break;
    case State::kKilledTranslation:
      if (mmu_.translate_fetch(address_ & ~Address{3}).valid) state_ = State::kIdle;
      break;
    default:
      refill(request, word);
  }
  on_ &= mode_.icache_on;
  if (!on_) forget_line();
  if (state_ != before || accepted) cycle.moved();
  return accepted;
}

void InstructionCache::clear_next_set(bool held) {
  array_[cleared_sets_].keys = {};
  if (cleared_sets_ + 1 < array_.sets()) {
    ++cleared_sets_;
    return;
  }
  if (held) return;
  cleared_sets_ = 0;
  flush_wanted_ = false;
  on_ = mode_.icache_on;
  state_ = State::kIdle;
}

bool InstructionCache::read(CycleState& cycle, const Request& request, FetchedWord& word) {
  const Mmu::FetchTranslation translation = mmu_.translate_fetch(address_ & ~Address{3});
  const bool cacheable = is_dram(translation.address);
  if (!translation.valid || (request.speculative && !cacheable)) {
    if (request.kill_last || flush_wanted_) state_ = State::kKilledTranslation;
    return false;
  }
  if (flush_wanted_) {
    state_ = State::kIdle;
    return false;
  }
  const CacheSet& set = array_.set_of(translation.address);
  const unsigned way = cacheable && on_ ? set.find(translation.address) : CacheSet::kAbsent;
  if (translation.cause != Slot::kNoTrap) {
    // The front end scans a faulting fetch's data like any other, so it matters for timing what the memory gave.
    const L1Line& line = on_ ? set.lines[way != CacheSet::kAbsent ? way : array_.ways() - 1] : last_refill_;
    deliver(request, line, translation.cause, word);
  } else if (way != CacheSet::kAbsent) {
    deliver(request, set.lines[way], Slot::kNoTrap, word);
    open_bytes_ = &set.lines[way];
    plain_ = mmu_.fetches_are_plain();
    open_line_ =
        mmu_.line_is_executable(translation.address & ~Address{kL1LineBytes - 1}) ? address_ / kL1LineBytes : kNever;
  } else {
    state_ = State::kIdle;
    if (!request.kill_last) miss(cycle, translation.address);
    return false;
  }
  return accept(request);
}

void InstructionCache::miss(CycleState& cycle, Address physical) {
  const bool cached = on_ && is_dram(physical);
  const unsigned bytes = cached ? kL1LineBytes : kBeatBytes;
  missed_ = physical;
  fills_line_ = cached;
  axi(bus_.request(CoreBus::kFetch, kRead, physical & ~Address{bytes - 1}, bytes, kFetchId)).coherence =
      Coherence::kNone;
  if (cached) cycle.signal(VP_EVU_ICACHE_MISS);
  state_ = State::kMiss;
}

void InstructionCache::refill(const Request& request, FetchedWord& word) {
  if (request.kill_last || flush_wanted_) state_ = State::kKilledMiss;
  if (bus_.now().reader != CoreBus::kFetch || !bus_.now().last) return;
  last_refill_ = bus_.data();
  if (!fills_line_) {
    const unsigned lane = missed_ & kBeatBytes;
    std::memmove(&last_refill_[kBeatBytes - lane], &last_refill_[lane], kBeatBytes);
  }
  if (std::exchange(state_, State::kIdle) == State::kKilledMiss) return;
  // A write to the PMP flushes nothing, so it may have come since the lookup.
  deliver(request, bus_.data(), mmu_.may_fetch(missed_) ? Slot::kNoTrap : std::uint8_t{isa::kFetchAccessFault}, word);
  if (!fills_line_ || !on_) return;

  CacheSet& set = array_.set_of(missed_);
  unsigned way = set.first_free(array_.ways());
  if (way == CacheSet::kAbsent) {
    constexpr std::uint8_t kTaps = 0xFA;
    way = lfsr_ % array_.ways();
    lfsr_ = lfsr_ >> 1 ^ (lfsr_ % 2 != 0 ? kTaps : 0);
  }
  set.keys[way] = CacheSet::key_of(missed_);
  set.lines[way] = bus_.data();
  forget_line();
}

}  // namespace vp::cva6
