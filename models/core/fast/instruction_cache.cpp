#include "models/core/fast/instruction_cache.h"

#include "models/core/core_ids.h"

namespace vp::cva6 {
namespace {

void install_fetched_line(Datapath& data) {
  constexpr std::uint8_t kTaps = 0xFA;
  Datapath::Fetch& fetch = data.fetch;
  CacheLine* line = data.icache.first_free(fetch.physical);
  if (line == nullptr) {
    const std::span<CacheLine> set = data.icache.set_of(fetch.physical);
    line = &set[fetch.lfsr & (set.size() - 1)];
    fetch.lfsr = fetch.lfsr >> 1 ^ (fetch.lfsr % 2 != 0 ? kTaps : 0);
  }
  data.journal.edit(*line) = {line_address(fetch.physical), data.link.lanes(kFetch)};
}

}  // namespace

bool InstructionCache::step_fully(CycleState& cycle, Request request, FetchedWord& word) {
  const State before = state_;
  bool accepted = false;
  word.valid = false;
  close();
  switch (state_) {
    case State::kFlush:
      clear_next_set(cycle, data_cache_.flushing());
      cycle.moved();
      break;
    case State::kIdle:
      if (flush_wanted_ || (cycle.mode.icache_on && !on_)) {
        state_ = State::kFlush;
      } else {
        accepted = accept(request);
      }
      break;
    case State::kRead:
      accepted = read(cycle, request, word);
      break;
    case State::kKilledTranslation:
      if (mmu_.translate_fetch(cycle, address_ & ~Address{3}).valid) state_ = State::kIdle;
      break;
    default:
      refill(cycle, request, word);
  }
  on_ &= cycle.mode.icache_on;
  if (!on_) close();
  if (state_ != before || accepted) cycle.moved();
  return accepted;
}

void InstructionCache::clear_next_set(CycleState& cycle, bool held) {
  const bool ended = cycle.data([held](Datapath& data) {
    std::uint64_t& set = data.fetch.cleared_sets;
    for (CacheLine& line : data.icache.set(set)) data.journal.edit(line).tag = CacheLine::kInvalid;
    const bool last = set + 1 == data.icache.sets();
    if (!last || !held) set = last ? 0 : set + 1;
    return last && !held;
  });
  if (!ended) return;
  flush_wanted_ = false;
  on_ = cycle.mode.icache_on;
  state_ = State::kIdle;
}

bool InstructionCache::read(CycleState& cycle, const Request& request, FetchedWord& word) {
  const Address address = address_ & ~Address{3};
  const Mmu::FetchTranslation translation = mmu_.translate_fetch(cycle, address);
  if (!translation.valid || (request.speculative && !translation.cacheable)) {
    if (request.kill_last || flush_wanted_) state_ = State::kKilledTranslation;
    return false;
  }
  if (flush_wanted_) {
    state_ = State::kIdle;
    return false;
  }
  const bool faults = translation.cause != Slot::kNoTrap;
  const auto is_present = [](Datapath& data) { return data.icache.find(data.fetch.physical) != nullptr; };
  if (!faults && !(on_ && translation.cacheable && cycle.data(is_present))) {
    state_ = State::kIdle;
    if (!request.kill_last) miss(cycle, translation.cacheable);
    return false;
  }
  // The front end scans a faulting fetch's data like any other, so it matters for timing what the memory gave.
  const Code code = cycle.data([on = on_](Datapath& data) {
    if (!on) return std::bit_cast<Code>(data.fetch.last_refill);
    const CacheLine* line = data.icache.find(data.fetch.physical);
    return std::bit_cast<Code>(line != nullptr ? line->bytes : data.icache.set_of(data.fetch.physical).back().bytes);
  });
  deliver(request, code, translation.cause, word);
  open_ = !faults;
  if (open_) cycle.data([address](Datapath& data) { Mmu::open_fetches(data, address); });
  return accept(request);
}

void InstructionCache::miss(CycleState& cycle, bool cacheable) {
  fills_line_ = on_ && cacheable;
  cycle.data([bytes = static_cast<std::uint16_t>(fills_line_ ? kL1LineBytes : kBeatBytes)](Datapath& data) {
    const Address address = data.fetch.physical & -Address{bytes};
    data.requests[kFetch] = {.address = address, .id = kFetchId, .bytes = bytes, .coherence = Coherence::kNone};
  });
  bus_.request(kFetch, kRead);
  if (fills_line_) cycle.signal(VP_EVU_ICACHE_MISS);
  state_ = State::kMiss;
}

void InstructionCache::refill(CycleState& cycle, const Request& request, FetchedWord& word) {
  if (request.kill_last || flush_wanted_) state_ = State::kKilledMiss;
  if (bus_.now().reader != kFetch || !bus_.now().last) return;
  cycle.data([whole = fills_line_](Datapath& data) {
    L1Line& shifted = data.fetch.last_refill = data.link.lanes(kFetch);
    const unsigned lane = data.fetch.physical & kBeatBytes;
    if (!whole) std::memcpy(&shifted[kBeatBytes - lane], &shifted[lane], kBeatBytes);
  });
  if (std::exchange(state_, State::kIdle) == State::kKilledMiss) return;
  // A write to the PMP flushes nothing, so it may have come since the lookup.
  const bool allowed = cycle.data([](Datapath& data) { return Mmu::may_fetch(data, data.fetch.physical); });
  const Code code = cycle.data([](Datapath& data) { return std::bit_cast<Code>(data.link.lanes(kFetch)); });
  deliver(request, code, allowed ? Slot::kNoTrap : std::uint8_t{isa::kFetchAccessFault}, word);
  if (fills_line_ && on_) cycle.data([](Datapath& data) { install_fetched_line(data); });
}

}  // namespace vp::cva6
