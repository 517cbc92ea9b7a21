#pragma once

#include "models/core/fast/miss_handler.h"

namespace vp::cva6 {

/// In amo_buffer.
struct AtomicAccess {
  AccessId access = kNoAccess;
  isa::Op op = isa::Op::kIllegal;
  std::uint8_t bytes = 0;
};

/// The write-back data cache (std_nbdcache), with its uncached path and vp_snoop_controller. In each cycle: begin(),
/// the ports in their order, end(). Hits need only the ports, so the rest is skipped while it has nothing to do.
class DataCache {
 public:
  explicit DataCache(CoreBus& bus) : bus_(bus) {}

  /// The bus may have work for it in this cycle.
  void attend() { attending_ = true; }
  void take_snoop() { snooped_ = attending_ = true; }
  /// An atomic must stay until it is done.
  void begin(CycleState& cycle, const AtomicAccess& atomic) {
    view_.memories_taken = view_.load_abandoned = view_.store_refused = false;
    attended_ = attending_ || atomic.access != kNoAccess;
    if (attended_) begin_handlers(cycle, atomic);
  }

  template <PortId Id>
  [[gnu::always_inline]] PortReply step(CycleState& cycle, const PortRequest& request) {
    if (request.valid) cycle.signal(VP_EVU_DCACHE_REQUEST);
    CachePort& port = ports_[Id];
    const PortReply reply = port.step<Id>(cycle, request, view_);
    attending_ |= can_serve(port);
    return reply;
  }
  bool port_idle(PortId id) const { return ports_[id].idle(); }

  /// After the ports: the load port holds a request that nobody wants.
  bool load_abandoned() const { return view_.load_abandoned; }
  void drop_load(CycleState& cycle);
  /// Drops that request if the flush, which would do so, cannot come while it stays.
  void free_load_port(CycleState& cycle, bool commit_stalled);

  void end(CycleState& cycle) {
    if (attended_) end_handlers(cycle);
  }

  /// From the next cycle, until flushing() is false.
  void flush() { flush_next_ = attending_ = true; }
  bool flushing() const { return view_.flushing; }
  /// In each cycle in which the atomic may start.
  void offer(const AtomicAccess& atomic) { demands_.atomic = atomic.access; }
  /// Whether the atomic ends in this cycle. Datapath::uncached_word then has the 8 bytes in which it read.
  bool atomic_done() const { return atomic_done_; }

  /// At the start of a cycle: every store that it took is performed.
  bool stores_done() const { return ports_[kStorePort].idle() && !handler_.holds_store(); }
  unsigned stores_in_flight() const {
    return (handler_.holds_granted_store() ? 1 : 0) + (uncached_owner_ == kStorePort ? 1 : 0);
  }
  bool handler_idle() const { return handler_.idle(); }

  void describe(auto& key) {
    key(view_.owner, view_.flushing, attending_, flush_next_, uncached_owner_, uncached_read_arrived_, snooped_,
        comparing_);
    for (CachePort& port : ports_) port.describe(key);
    handler_.describe(key);
  }

 private:
  static constexpr std::uint8_t kAtomicOwner = kPorts;
  static constexpr std::uint8_t kNoOwner = kPorts + 1;

  bool can_serve(const CachePort& port) const {
    return (port.wants_line() && handler_.idle()) || (port.wants_uncached() && uncached_owner_ == kNoOwner);
  }
  void begin_handlers(CycleState& cycle, const AtomicAccess& atomic);
  void end_handlers(CycleState& cycle);
  void start_uncached(CycleState& cycle, PortId port);
  void start_atomic(CycleState& cycle, const AtomicAccess& atomic);
  void finish_uncached(CycleState& cycle, const AtomicAccess& atomic);
  void snoop(CycleState& cycle);
  void change_snooped_line(CycleState& cycle);

  HandlerView view_;
  bool attending_ = true;
  bool attended_ = false;
  std::array<CachePort, kPorts> ports_;
  CoreBus& bus_;
  MissHandler handler_{bus_};
  MissHandler::Demands demands_;
  bool flush_next_ = false;

  std::uint8_t uncached_owner_ = kNoOwner;
  /// A read is passed on a cycle after its beat.
  bool uncached_read_arrived_ = false;
  bool atomic_done_ = false;

  /// A snoop waits, and it has had the memories in the last cycle.
  bool snooped_ = false;
  bool comparing_ = false;
};

}  // namespace vp::cva6
