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

}  // namespace

void DataCache::begin_handlers(CycleState& cycle) {
  handler_.show(view_);
  view_.flushing |= std::exchange(flush_next_, false);
  demands_.missing = kNoPort;
  demands_.ports_busy = false;
  demands_.flush = view_.flushing;
  demands_.atomic = kNever;
  PortId uncached = kNoPort;
  for (const PortId id : {kStorePort, kLoadPort, kWalkerPort}) {
    demands_.ports_busy |= !ports_[id].idle();
    if (ports_[id].wants_line()) demands_.missing = id;
    if (ports_[id].wants_uncached()) uncached = id;
  }
  if (demands_.missing != kNoPort) demands_.miss = ports_[demands_.missing].access();

  if (uncached_owner_ != kNoOwner) {
    finish_uncached(cycle);
  } else if (uncached != kNoPort) {
    start_uncached(cycle, uncached);
  } else if (handler_.atomic_may_start()) {
    start_atomic(cycle);
  }
  if (const Payload* request = snoops_.request(); request != nullptr && !snoops_.missing()) snoop(cycle, *request);
}

void DataCache::end_handlers(CycleState& cycle) {
  if (view_.snoop_writes) {
    CacheSet& set = array_.set_of(snooped_.line);
    set.set_state(snooped_.way, set.is_dirty(snooped_.way), true);
    if (snooped_.invalidates) {
      set.drop(snooped_.way);
      handler_.on_snoop_invalidates(snooped_.line);
    }
  }
  const bool flushed = handler_.step(cycle, demands_);
  if (std::exchange(atomic_done_, false)) handler_.on_atomic_done();
  view_ = {.flushing = view_.flushing && !flushed};

  handler_.show_miss(view_);

  attending_ = !handler_.waits() || uncached_read_arrived_ || (view_.flushing && handler_.idle()) || flush_next_ ||
               snoops_.request() != nullptr || can_serve(ports_[kWalkerPort]) || can_serve(ports_[kLoadPort]) ||
               can_serve(ports_[kStorePort]);
}

void DataCache::start_uncached(CycleState& cycle, PortId port) {
  const StoreData& access = ports_[port].access();
  Payload& payload = bus_.request(CoreBus::kUncached, port == kStorePort ? kWrite : kRead, access.address, access.bytes,
                                  kFirstUncachedId + port);
  std::memcpy(payload.get_data_ptr(), &access.value, sizeof access.value);
  view_.uncached_granted = port;
  uncached_owner_ = port;
  uncached_address_ = access.address;
  cycle.moved();
}

void DataCache::start_atomic(CycleState& cycle) {
  const Op op = atomic_->op;
  Payload& payload = bus_.request(CoreBus::kUncached, op == Op::kLoadReserved ? kRead : kWrite, atomic_->address,
                                  atomic_->bytes, kFirstUncachedId + kAtomicOwner);
  const std::uint64_t operand = op == Op::kAmoAnd ? ~atomic_->value : atomic_->value;
  std::memcpy(payload.get_data_ptr(), &operand, sizeof operand);
  axi(payload).atomic = bus_operation_of(op);
  axi(payload).exclusive = op < Op::kAmoSwap;
  handler_.on_atomic_started();
  uncached_owner_ = kAtomicOwner;
  uncached_address_ = atomic_->address;
  cycle.moved();
}

void DataCache::finish_uncached(CycleState& cycle) {
  constexpr std::uint64_t kFailedInBothHalves = 1ULL << 32 | 1;
  const CoreBus::Handshakes& bus = bus_.now();
  const bool atomic = uncached_owner_ == kAtomicOwner;
  if (bus.written == CoreBus::kUncached) {
    view_.uncached_word = !atomic || bus.exclusive_ok ? 0 : atomic_->bytes == 4 ? kFailedInBothHalves : 1;
  } else if (bus.reader == CoreBus::kUncached) {
    view_.uncached_word = uncached_word_ = word_at(bus_.data(), uncached_address_);
    uncached_read_arrived_ = !atomic || atomic_->op == Op::kLoadReserved;
    if (uncached_read_arrived_) return;
  } else if (std::exchange(uncached_read_arrived_, false)) {
    view_.uncached_word = uncached_word_;
  } else {
    return;
  }
  atomic_done_ = atomic;
  view_.uncached_done = static_cast<PortId>(std::exchange(uncached_owner_, kNoOwner));
  cycle.moved();
}

void DataCache::snoop(CycleState& cycle, const Payload& request) {
  const Address line = request.get_address();
  const bool leaving = handler_.is_leaving(line);
  if (!std::exchange(comparing_, false)) {
    comparing_ = !view_.memories_taken && !leaving;
    view_.memories_taken |= comparing_;
    if (comparing_) cycle.moved();
    return;
  }
  cycle.moved();
  const CacheSet& set = array_.set_of(line);
  const unsigned way = set.find(line);
  const bool hit = way != CacheSet::kAbsent;
  const bool invalidates = axi(request).coherence != Coherence::kReadShared;
  const bool changes = hit && (invalidates || !set.is_shared(way));
  if (leaving || (changes && view_.memories_taken)) return;
  if (changes) snooped_ = {line, way, invalidates, cycle.now};
  view_.snoop_writes = changes;
  view_.memories_taken |= changes;
  snoops_.answer(hit ? set.lines[way].data() : nullptr, hit && set.is_dirty(way));
}

std::optional<CachedLine> DataCache::find(Address line) const {
  const CacheSet& set = array_.set_of(line);
  const unsigned way = is_dram(line) ? set.find(line) : CacheSet::kAbsent;
  if (way == CacheSet::kAbsent) return std::nullopt;
  return CachedLine{set.lines[way], set.is_dirty(way), set.is_shared(way)};
}

void DataCache::overlay_surrendered(Payload& read, Cycle now) const {
  if (snooped_.cycle == now) copy_overlap(read, snooped_.line, array_.set_of(snooped_.line).lines[snooped_.way]);
}

}  // namespace vp::cva6
