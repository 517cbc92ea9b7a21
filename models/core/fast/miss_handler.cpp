#include "models/core/fast/miss_handler.h"

#include "models/core/core_ids.h"

namespace vp::cva6 {
namespace {

enum class Victim : std::uint8_t { kUpgrade, kFree, kClean, kDirty };

Victim choose_way(Datapath& data, bool for_store) {
  Datapath::Miss& miss = data.miss;
  miss.way = for_store ? data.dcache.find(miss.line) : nullptr;
  if (miss.way != nullptr) return Victim::kUpgrade;
  miss.way = data.dcache.first_free(miss.line);
  if (miss.way != nullptr) return Victim::kFree;

  constexpr unsigned kTaps = 0b1000'1110;
  const std::span<CacheLine> set = data.dcache.set(miss.set);
  miss.way = &set[miss.lfsr & (set.size() - 1)];
  miss.lfsr = (miss.lfsr << 1 | (1 - __builtin_parity(miss.lfsr & kTaps))) & 0xFF;
  if (!miss.way->dirty()) return Victim::kClean;
  miss.victim = *miss.way;
  return Victim::kDirty;
}

void drop(Datapath& data, CacheLine& line) { data.journal.edit(line).tag = CacheLine::kInvalid; }

/// The first that a flush, or an atomic, still has to write back in the current set.
CacheLine* first_dirty(Datapath& data, bool for_atomic) {
  for (CacheLine& line : data.dcache.set(data.miss.set)) {
    if (line.dirty() && (!for_atomic || line.holds(data.miss.atomic))) return &line;
  }
  return nullptr;
}

bool passes_last_set(Datapath& data) { return ++data.miss.set == data.dcache.sets(); }

}  // namespace

void MissHandler::show(CycleState& cycle, HandlerView& view) const {
  const CoreBus::Handshakes& bus = bus_.now();
  view.miss_granted = bus.read_accepted == kData && !granted_;
  if (bus.reader == kData && owner_ != kStorePort) {
    view.word_valid =
        cycle.data([beat = bus.beat](Datapath& data) { return data.miss.access.address / kBeatBytes % 2 == beat; });
  }
  view.memories_taken = state_ == State::kInit || state_ == State::kRead || state_ == State::kFlushRead ||
                        bus.write_sent == kData || (arrived_ && !(upgrade_ && lost_)) ||
                        (state_ == State::kFlushCheck && !has_dirty_line(cycle) && !awaits_last_write(cycle));
}

bool MissHandler::snooped_line_is_leaving(CycleState& cycle) const {
  return (state_ == State::kEvict || writing_back_) &&
         cycle.data([](Datapath& data) { return is_leaving(data, data.snooped.line); });
}

void MissHandler::on_snoop_invalidates(CycleState& cycle) {
  if (upgrade_) lost_ |= cycle.data([](Datapath& data) { return data.snooped.line == data.miss.line; });
}

bool MissHandler::step(CycleState& cycle, const Demands& demands) {
  const State before = state_;
  bool flushed = false;
  switch (state_) {
    case State::kInit:
      if (cycle.data([](Datapath& data) { return passes_last_set(data); })) state_ = State::kIdle;
      cycle.moved();
      break;
    case State::kIdle:
      take_demand(cycle, demands);
      break;
    case State::kRead:
      cycle.signal(kNativeDcacheMiss);
      state_ = State::kReplace;
      break;
    case State::kReplace:
      choose_victim(cycle);
      break;
    case State::kEvict:
      evict(cycle);
      break;
    case State::kRequest:
      request_line(cycle);
      break;
    case State::kFill:
      fill(cycle);
      break;
    case State::kFlushRead:
      state_ = State::kFlushCheck;
      break;
    case State::kFlushCheck:
      flushed = check_flush(cycle);
      break;
    default:
      break;
  }
  if (bus_.now().written == kData) {
    writing_back_ = false;
    cycle.data([](Datapath& data) { data.miss.written_line = kNever; });
  }
  if (state_ != before) cycle.moved();
  return flushed;
}

void MissHandler::take_demand(CycleState& cycle, const Demands& demands) {
  for_atomic_ = false;
  if (demands.missing != kNoPort) {
    owner_ = demands.missing;
    cycle.data([port = owner_](Datapath& data) {
      data.miss.access = access_of(data, port);
      data.miss.line = line_address(data.miss.access.address);
      data.miss.set = data.dcache.index_of(data.miss.line);
    });
    lost_ = granted_ = false;
    state_ = State::kRead;
  } else if (!demands.ports_busy && demands.flush) {
    cycle.data([](Datapath& data) { data.miss.set = 0; });
    state_ = State::kFlushRead;
  } else if (!demands.ports_busy && demands.atomic != kNoAccess) {
    cycle.data([age = cycle.age_of(demands.atomic)](Datapath& data) {
      data.miss.atomic = data.accesses[age].physical;
      data.miss.set = data.dcache.index_of(data.miss.atomic);
    });
    for_atomic_ = true;
    state_ = State::kFlushRead;
  }
}

void MissHandler::choose_victim(CycleState& cycle) {
  const Victim victim = cycle.data([stores = holds_store()](Datapath& data) { return choose_way(data, stores); });
  upgrade_ = victim == Victim::kUpgrade;
  if (victim >= Victim::kClean) cycle.signal(VP_EVU_DCACHE_EVICTION);
  if (victim == Victim::kFree || victim == Victim::kClean) cycle.signal(VP_EVU_DCACHE_MISS);
  state_ = victim == Victim::kDirty ? State::kEvict : State::kRequest;
}

void MissHandler::evict(CycleState& cycle) {
  if (!requested_ && !writing_back_) {
    cycle.data([](Datapath& data) {
      data.requests[kData] = {.address = line_address(data.miss.victim.tag),
                              .data = data.miss.victim.bytes,
                              .id = kDataCacheId,
                              .bytes = kL1LineBytes,
                              .coherence = Coherence::kNone};
    });
    bus_.request(kData, kWrite);
    requested_ = true;
  }
  if (bus_.now().write_sent != kData) return;
  cycle.data([](Datapath& data) {
    drop(data, *data.miss.way);
    data.miss.written_line = line_address(std::exchange(data.miss.victim.tag, CacheLine::kInvalid));
  });
  requested_ = false;
  writing_back_ = true;
  state_ = owner_ != kNoPort ? State::kRead : State::kFlushRead;
}

void MissHandler::request_line(CycleState& cycle) {
  if (!requested_ && !writing_back_) {
    const Coherence kind = upgrade_        ? Coherence::kCleanUnique
                           : holds_store() ? Coherence::kReadUnique
                                           : Coherence::kReadShared;
    cycle.data([kind](Datapath& data) {
      const std::uint16_t bytes = kind == Coherence::kCleanUnique ? kBeatBytes : kL1LineBytes;
      data.requests[kData] = {.address = data.miss.line, .id = kDataCacheId, .bytes = bytes, .coherence = kind};
    });
    bus_.request(kData, kRead);
    requested_ = true;
  }
  if (bus_.now().read_accepted != kData) return;
  requested_ = false;
  granted_ = true;
  state_ = State::kFill;
}

void MissHandler::fill(CycleState& cycle) {
  if (!arrived_) {
    arrived_ = bus_.now().reader == kData && bus_.now().last;
    arrived_shared_ = bus_.now().shared;
    return;
  }
  arrived_ = false;
  const bool upgraded = std::exchange(upgrade_, false);
  if (upgraded && lost_) {
    state_ = State::kRead;
    return;
  }
  cycle.data([upgraded, stores = holds_store(), shared = arrived_shared_](Datapath& data) {
    Datapath::Miss& miss = data.miss;
    data.dcache.will_hold(miss.line);
    CacheLine& line = data.journal.edit(*miss.way);
    line.tag = std::exchange(miss.line, kNever) | (shared ? CacheLine::kShared : 0);
    if (!upgraded) line.bytes = data.link.lanes(kData);
    if (stores) line.write(miss.access.address, miss.access.bytes, miss.access.value);
  });
  owner_ = kNoPort;
  state_ = State::kIdle;
}

bool MissHandler::has_dirty_line(CycleState& cycle) const {
  return cycle.data([atomic = for_atomic_](Datapath& data) { return first_dirty(data, atomic) != nullptr; });
}

bool MissHandler::awaits_last_write(CycleState& cycle) const {
  return writing_back_ && !for_atomic_ &&
         cycle.data([](Datapath& data) { return data.miss.set + 1 == data.dcache.sets(); });
}

bool MissHandler::check_flush(CycleState& cycle) {
  if (has_dirty_line(cycle)) {
    cycle.data([atomic = for_atomic_](Datapath& data) {
      data.miss.way = first_dirty(data, atomic);
      data.miss.victim = *data.miss.way;
    });
    state_ = State::kEvict;
    return false;
  }
  if (for_atomic_) {
    cycle.data([](Datapath& data) {
      if (CacheLine* line = data.dcache.find(data.miss.atomic)) drop(data, *line);
    });
    state_ = State::kAtomicRequest;
    return false;
  }
  state_ = State::kFlushRead;
  if (awaits_last_write(cycle)) return false;
  const bool ended = cycle.data([](Datapath& data) {
    for (CacheLine& line : data.dcache.set(data.miss.set)) drop(data, line);
    return passes_last_set(data);
  });
  if (ended) state_ = State::kIdle;
  return ended;
}

}  // namespace vp::cva6
