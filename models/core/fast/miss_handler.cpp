#include "models/core/fast/miss_handler.h"

#include <bit>

#include "models/core/core_ids.h"

namespace vp::cva6 {

void MissHandler::show_miss(HandlerView& view) const {
  view.owner = owner_;
  view.line = owner_ == kNoPort ? kNever : miss_.address / kL1LineBytes;
  view.set = owner_ == kNoPort ? HandlerView::kNoSet : set_;
}

void MissHandler::show(HandlerView& view) const {
  const CoreBus::Handshakes& bus = bus_.now();
  view.miss_granted = bus.read_accepted == CoreBus::kData && !granted_;
  view.word_valid = bus.reader == CoreBus::kData && bus.beat == miss_.address / kBeatBytes % 2;
  if (view.word_valid) view.word = word_at(bus_.data(), miss_.address);
  view.memories_taken = state_ == State::kInit || state_ == State::kRead || state_ == State::kFlushRead ||
                        bus.write_sent == CoreBus::kData || (arrived_ && !(upgrade_ && lost_)) ||
                        (state_ == State::kFlushCheck && dirty_ways() == 0 && !awaits_last_write());
}

bool MissHandler::is_leaving(Address address) const {
  return (state_ == State::kEvict && address == victim_) || (writing_back_ && address == written_line_);
}

bool MissHandler::step(CycleState& cycle, const Demands& demands) {
  const State before = state_;
  bool flushed = false;
  switch (state_) {
    case State::kInit:
      if (++set_ == array_.sets()) state_ = State::kIdle;
      cycle.moved();
      break;
    case State::kIdle:
      take_demand(demands);
      break;
    case State::kRead:
      cycle.signal(kNativeDcacheMiss);
      state_ = State::kReplace;
      break;
    case State::kReplace:
      choose_victim(cycle);
      break;
    case State::kEvict:
      evict();
      break;
    case State::kRequest:
      request_line();
      break;
    case State::kFill:
      fill();
      break;
    case State::kFlushRead:
      state_ = State::kFlushCheck;
      break;
    case State::kFlushCheck:
      flushed = check_flush();
      break;
    default:
      break;
  }
  if (bus_.now().written == CoreBus::kData) writing_back_ = false;
  if (state_ != before) cycle.moved();
  return flushed;
}

void MissHandler::take_demand(const Demands& demands) {
  atomic_ = kNever;
  if (demands.missing != kNoPort) {
    owner_ = demands.missing;
    miss_ = demands.miss;
    set_ = array_.index_of(miss_.address);
    lost_ = granted_ = false;
    state_ = State::kRead;
  } else if (!demands.ports_busy && (demands.flush || demands.atomic != kNever)) {
    atomic_ = demands.atomic;
    set_ = demands.flush ? 0 : array_.index_of(atomic_);
    state_ = State::kFlushRead;
  }
}

void MissHandler::choose_victim(CycleState& cycle) {
  const CacheSet& set = array_[set_];
  way_ = owner_ == kStorePort ? set.find(miss_.address) : CacheSet::kAbsent;
  upgrade_ = way_ != CacheSet::kAbsent;
  state_ = State::kRequest;
  if (upgrade_) return;
  way_ = set.first_free(array_.ways());
  if (way_ == CacheSet::kAbsent) {
    cycle.signal(VP_EVU_DCACHE_EVICTION);
    way_ = lfsr_ % array_.ways();
    constexpr unsigned kTaps = 0b1000'1110;
    lfsr_ = lfsr_ << 1 | (1 - __builtin_parity(lfsr_ & kTaps));
    if (set.is_dirty(way_)) return start_eviction(way_);
  }
  cycle.signal(VP_EVU_DCACHE_MISS);
}

void MissHandler::start_eviction(unsigned way) {
  way_ = way;
  victim_ = Address{array_[set_].keys[way]} * kL1LineBytes;
  line_ = array_[set_].lines[way];
  state_ = State::kEvict;
}

void MissHandler::evict() {
  if (!requested_ && !writing_back_) {
    Payload& write = bus_.request(CoreBus::kData, kWrite, victim_, kL1LineBytes, kDataCacheId);
    axi(write).coherence = Coherence::kNone;
    std::ranges::copy(line_, write.get_data_ptr());
    requested_ = true;
  }
  if (bus_.now().write_sent != CoreBus::kData) return;
  array_[set_].drop(way_);
  requested_ = false;
  writing_back_ = true;
  written_line_ = victim_;
  state_ = owner_ != kNoPort ? State::kRead : State::kFlushRead;
}

void MissHandler::request_line() {
  if (!requested_ && !writing_back_) {
    const Address line = miss_.address & ~Address{kL1LineBytes - 1};
    axi(bus_.request(CoreBus::kData, kRead, line, upgrade_ ? kBeatBytes : kL1LineBytes, kDataCacheId)).coherence =
        upgrade_               ? Coherence::kCleanUnique
        : owner_ == kStorePort ? Coherence::kReadUnique
                               : Coherence::kReadShared;
    requested_ = true;
  }
  if (bus_.now().read_accepted != CoreBus::kData) return;
  requested_ = false;
  granted_ = true;
  state_ = State::kFill;
}

void MissHandler::fill() {
  if (!arrived_) {
    arrived_ = bus_.now().reader == CoreBus::kData && bus_.now().last;
    arrived_shared_ = bus_.now().shared;
    if (arrived_) line_ = bus_.data();
    return;
  }
  arrived_ = false;
  const bool upgraded = std::exchange(upgrade_, false);
  if (upgraded && lost_) {
    state_ = State::kRead;
    return;
  }
  CacheSet& set = array_[set_];
  if (!upgraded) set.lines[way_] = line_;
  if (owner_ == kStorePort) miss_.write_into(set.lines[way_]);
  set.keys[way_] = CacheSet::key_of(miss_.address);
  set.set_state(way_, owner_ == kStorePort, arrived_shared_);
  owner_ = kNoPort;
  state_ = State::kIdle;
}

std::uint32_t MissHandler::dirty_ways() const {
  if (atomic_ == kNever) return array_[set_].dirty;
  const unsigned way = atomic_way();
  return way == CacheSet::kAbsent ? 0 : array_[set_].dirty & 1U << way;
}

bool MissHandler::check_flush() {
  if (const std::uint32_t dirty = dirty_ways(); dirty != 0) {
    start_eviction(std::countr_zero(dirty));
    return false;
  }
  if (atomic_ != kNever) {
    if (const unsigned way = atomic_way(); way != CacheSet::kAbsent) array_[set_].drop(way);
    state_ = State::kAtomicRequest;
    return false;
  }
  state_ = State::kFlushRead;
  if (awaits_last_write()) return false;
  for (unsigned way = 0; way < array_.ways(); ++way) array_[set_].drop(way);
  if (++set_ == array_.sets()) state_ = State::kIdle;
  return state_ == State::kIdle;
}

}  // namespace vp::cva6
