#pragma once

#include "models/bus/snoop_port.h"
#include "models/core/cached_line.h"
#include "models/core/fast/miss_handler.h"
#include "models/isa/instruction.h"

namespace vp::cva6 {

struct AtomicAccess : StoreData {
  isa::Op op = isa::Op::kIllegal;
};

/// The write-back data cache (std_nbdcache), with its uncached path and vp_snoop_controller. In each cycle: begin(),
/// the ports in their order, end(). Hits need only the ports, so the rest is skipped while it has nothing to do.
class DataCache {
 public:
  DataCache(unsigned bytes, unsigned ways, CoreBus& bus, SnoopPort& snoops)
      : array_(bytes, ways), bus_(bus), snoops_(snoops) {}

  /// The bus, a snoop or an atomic may have work for it in this cycle.
  void attend() { attending_ = true; }
  void begin(CycleState& cycle) {
    view_.memories_taken = false;
    attended_ = attending_;
    if (attended_) begin_handlers(cycle);
  }

  template <PortId Id>
  [[gnu::always_inline]] PortReply step(CycleState& cycle, const PortRequest& request, bool cache_on) {
    if (request.valid) cycle.signal(VP_EVU_DCACHE_REQUEST);
    CachePort& port = ports_[Id];
    const PortReply reply = port.step<Id>(cycle, request, array_, view_, cache_on);
    attending_ |= can_serve(port);
    return reply;
  }
  bool port_idle(PortId id) const { return ports_[id].idle(); }

  void end(CycleState& cycle) {
    if (attended_) end_handlers(cycle);
  }

  /// From the next cycle, until flushing() is false.
  void flush() { flush_next_ = attending_ = true; }
  bool flushing() const { return view_.flushing; }
  /// In each cycle in which the atomic may start. It must stay until it is done, and attend() be called before.
  void offer(const AtomicAccess& atomic) {
    atomic_ = &atomic;
    demands_.atomic = atomic.address;
  }
  /// Whether the atomic ends in this cycle, and the 8 bytes in which it read.
  bool atomic_done() const { return atomic_done_; }
  std::uint64_t atomic_word() const { return view_.uncached_word; }

  /// At the start of a cycle: every store that it took is performed.
  bool stores_done() const { return ports_[kStorePort].idle() && !handler_.holds_store(); }
  unsigned stores_in_flight() const {
    return (handler_.holds_granted_store() ? 1 : 0) + (uncached_owner_ == kStorePort ? 1 : 0);
  }

  /// While nothing moves: the answer to a snoop would be "not here", in the least time.
  bool would_miss(Address line) const { return !comparing_ && !find(line) && !handler_.is_leaving(line); }
  std::optional<CachedLine> find(Address line) const;
  void patch(Address address, std::uint8_t byte) { array_.patch(address, byte); }
  bool handler_idle() const { return handler_.idle(); }
  /// Copies over a debug read the line that a snoop has just taken, which nobody else has yet.
  void overlay_surrendered(Payload& read, Cycle now) const;

 private:
  static constexpr unsigned kAtomicOwner = kPorts;
  static constexpr unsigned kNoOwner = kPorts + 1;

  bool can_serve(const CachePort& port) const {
    return (port.wants_line() && handler_.idle()) || (port.wants_uncached() && uncached_owner_ == kNoOwner);
  }
  void begin_handlers(CycleState& cycle);
  void end_handlers(CycleState& cycle);
  void start_uncached(CycleState& cycle, PortId port);
  void start_atomic(CycleState& cycle);
  void finish_uncached(CycleState& cycle);
  void snoop(CycleState& cycle, const Payload& request);

  HandlerView view_;
  bool attending_ = true;
  bool attended_ = false;
  std::array<CachePort, kPorts> ports_;
  CacheArray array_;
  CoreBus& bus_;
  SnoopPort& snoops_;
  MissHandler handler_{array_, bus_};
  MissHandler::Demands demands_;
  bool flush_next_ = false;

  unsigned uncached_owner_ = kNoOwner;
  /// A read is passed on a cycle after its beat.
  bool uncached_read_arrived_ = false;
  Address uncached_address_ = 0;
  std::uint64_t uncached_word_ = 0;
  const AtomicAccess* atomic_ = nullptr;
  bool atomic_done_ = false;

  bool comparing_ = false;
  /// What the snoop of this cycle changes, once the ports have compared.
  struct Snooped {
    Address line = 0;
    unsigned way = 0;
    bool invalidates = false;
    Cycle cycle = kNever;
  } snooped_;
};

}  // namespace vp::cva6
