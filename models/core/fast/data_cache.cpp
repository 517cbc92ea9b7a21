#include "models/core/fast/data_cache.h"

#include "models/core/core_ids.h"

namespace vp::cva6 {
namespace {

using isa::Op;

Atomic bus_operation_of(Op op) {
  constexpr std::array kFromSwap = {Atomic::kSwap,  Atomic::kAdd,         Atomic::kXor,
                                    Atomic::kClear, Atomic::kSet,         Atomic::kMin,
                                    Atomic::kMax,   Atomic::kMinUnsigned, Atomic::kMaxUnsigned};
  return op < Op::kAmoSwap ? Atomic::kNone
                           : kFromSwap.at(static_cast<unsigned>(op) - static_cast<unsigned>(Op::kAmoSwap));
}

BusRequest& request_uncached(Datapath& data, const Store& access, unsigned owner) {
  BusRequest& request = data.requests[kUncached] = {.address = access.address,
                                                    .id = static_cast<std::uint16_t>(kFirstUncachedId + owner),
                                                    .bytes = static_cast<std::uint16_t>(access.bytes)};
  std::memcpy(request.data.data(), &access.value, sizeof access.value);
  return request;
}

}  // namespace

void DataCache::begin_handlers(CycleState& cycle, const AtomicAccess& atomic) {
  handler_.show(cycle, view_);
  view_.flushing |= std::exchange(flush_next_, false);
  demands_ = {.flush = view_.flushing};
  PortId uncached = kNoPort;
  for (const PortId id : {kStorePort, kLoadPort, kWalkerPort}) {
    demands_.ports_busy |= !ports_[id].idle();
    if (ports_[id].wants_line()) demands_.missing = id;
    if (ports_[id].wants_uncached()) uncached = id;
  }

  if (uncached_owner_ != kNoOwner) {
    finish_uncached(cycle, atomic);
  } else if (uncached != kNoPort) {
    start_uncached(cycle, uncached);
  } else if (handler_.atomic_may_start()) {
    start_atomic(cycle, atomic);
  }
  if (snooped_) snoop(cycle);
}

void DataCache::end_handlers(CycleState& cycle) {
  if (view_.snoop_writes) change_snooped_line(cycle);
  const bool flushed = handler_.step(cycle, demands_);
  if (std::exchange(atomic_done_, false)) handler_.on_atomic_done();
  view_ = {.owner = handler_.owner(), .flushing = view_.flushing && !flushed};

  attending_ = !handler_.waits() || uncached_read_arrived_ || (view_.flushing && handler_.idle()) || flush_next_ ||
               snooped_ || can_serve(ports_[kWalkerPort]) || can_serve(ports_[kLoadPort]) ||
               can_serve(ports_[kStorePort]);
}

void DataCache::drop_load(CycleState& cycle) {
  ports_[kLoadPort].drop();
  cycle.moved();
}

void DataCache::free_load_port(CycleState& cycle, bool commit_stalled) {
  const bool atomic_waits = attended_ && demands_.atomic != kNoAccess && handler_.idle();
  if (atomic_waits || (commit_stalled && view_.store_refused)) drop_load(cycle);
}

void DataCache::start_uncached(CycleState& cycle, PortId port) {
  cycle.data([port](Datapath& data) { request_uncached(data, access_of(data, port), port); });
  bus_.request(kUncached, port == kStorePort ? kWrite : kRead);
  view_.uncached_granted = port;
  uncached_owner_ = port;
  cycle.moved();
}

void DataCache::start_atomic(CycleState& cycle, const AtomicAccess& atomic) {
  cycle.data([age = cycle.age_of(atomic.access), op = atomic.op, bytes = atomic.bytes](Datapath& data) {
    const Access& access = data.accesses[age];
    const std::uint64_t operand = op == Op::kAmoAnd ? ~access.value : access.value;
    BusRequest& request =
        request_uncached(data, {.address = access.physical, .bytes = bytes, .value = operand}, kAtomicOwner);
    request.atomic = bus_operation_of(op);
    request.exclusive = op < Op::kAmoSwap ? 1 : 0;
  });
  bus_.request(kUncached, atomic.op == Op::kLoadReserved ? kRead : kWrite);
  handler_.on_atomic_started();
  uncached_owner_ = kAtomicOwner;
  cycle.moved();
}

void DataCache::finish_uncached(CycleState& cycle, const AtomicAccess& atomic) {
  constexpr std::uint64_t kFailedInBothHalves = 1ULL << 32 | 1;
  const CoreBus::Handshakes& bus = bus_.now();
  const bool is_atomic = uncached_owner_ == kAtomicOwner;
  if (bus.written == kUncached) {
    if (is_atomic) {
      const std::uint64_t word = bus.exclusive_ok ? 0 : atomic.bytes == 4 ? kFailedInBothHalves : 1;
      cycle.data([word](Datapath& data) { data.uncached_word = word; });
    }
  } else if (bus.reader == kUncached) {
    cycle.data([](Datapath& data) {
      const std::uint8_t& word = data.link.lanes(kUncached)[data.requests[kUncached].address & kBeatBytes];
      std::memcpy(&data.uncached_word, &word, sizeof data.uncached_word);
    });
    uncached_read_arrived_ = !is_atomic || atomic.op == Op::kLoadReserved;
    if (uncached_read_arrived_) return;
  } else if (!std::exchange(uncached_read_arrived_, false)) {
    return;
  }
  atomic_done_ = is_atomic;
  view_.uncached_done = static_cast<PortId>(std::exchange(uncached_owner_, kNoOwner));
  cycle.moved();
}

void DataCache::snoop(CycleState& cycle) {
  const bool leaving = handler_.snooped_line_is_leaving(cycle);
  if (!std::exchange(comparing_, false)) {
    comparing_ = !view_.memories_taken && !leaving;
    view_.memories_taken |= comparing_;
    if (comparing_) cycle.moved();
    return;
  }
  cycle.moved();
  const bool changes = cycle.data([](Datapath& data) {
    const CacheLine* line = data.snooped_line = data.dcache.find_rarely(data.snooped.line);
    return line != nullptr && (data.snooped.invalidates() || !line->shared());
  });
  if (leaving || (changes && view_.memories_taken)) return;
  view_.snoop_writes = changes;
  view_.memories_taken |= changes;
  snooped_ = false;
  cycle.outside([](Datapath& data) {
    const CacheLine* line = data.snooped_line;
    data.serves_snoop = false;
    data.tile.snoops.give_answer(line != nullptr ? line->bytes.data() : nullptr, line != nullptr && line->dirty(),
                                 data.now);
  });
}

// Once the ports have compared.
void DataCache::change_snooped_line(CycleState& cycle) {
  const bool invalidated = cycle.outside([](Datapath& data) {
    CacheLine& line = *data.snooped_line;
    data.surrendered = line;
    data.surrendered_at = data.now;
    line.tag = data.snooped.invalidates() ? CacheLine::kInvalid : line.tag | CacheLine::kShared;
    return data.snooped.invalidates();
  });
  if (invalidated) handler_.on_snoop_invalidates(cycle);
}

}  // namespace vp::cva6
