#pragma once

#include <utility>

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The data cache's users, by priority.
enum PortId : std::uint8_t { kWalkerPort, kLoadPort, kStorePort, kPorts, kNoPort = kPorts };

/// What a port that has its tag works on.
inline const Store& access_of(const Datapath& data, PortId port) {
  return port == kStorePort ? data.history.store(data.port_store) : data.readers[port].access;
}

/// What the miss handler and the snoop controller show the ports in this cycle.
struct HandlerView {
  /// Whose miss is in the miss register.
  PortId owner = kNoPort;
  bool miss_granted = false;
  bool word_valid = false;
  PortId uncached_granted = kNoPort;
  PortId uncached_done = kNoPort;
  bool snoop_writes = false;
  /// fence.i is emptying the cache.
  bool flushing = false;
  /// Somebody has the memories' one port. Each of the ports sets it in turn, for those behind it.
  bool memories_taken = false;
  /// The ports note these: the load port holds a request that its user has dropped, and the store port has asked for
  /// the memories in vain.
  bool load_abandoned = false;
  bool store_refused = false;
};

/// A user's request in this cycle. A load's index comes first, and its tag a cycle later.
struct PortRequest {
  bool valid = false;
  bool tag_valid = false;
  bool kill = false;
  /// Of the load whose tag is valid.
  Age age = 0;
  std::uint8_t bytes = 0;
};

struct PortReply {
  bool granted = false;
  /// In the port's entry of Datapath::readers, unless the request is killed.
  bool data_valid = false;
};

/// One user's controller (cache_ctrl).
class CachePort {
 public:
  bool idle() const { return state_ == State::kIdle; }
  bool wants_line() const { return state_ == State::kWaitGrant && !uncached_; }
  bool wants_uncached() const { return state_ == State::kWaitGrant && uncached_; }

  /// Call it in each cycle in which the port is not idle, or is asked for anything.
  template <PortId Id>
  [[gnu::always_inline]] PortReply step(CycleState& cycle, const PortRequest& request, HandlerView& view) {
    const State before = state_;
    PortReply reply;
    killed_ |= request.kill;
    if (state_ == State::kIdle) {
      if (request.valid && !view.flushing) begin<Id>(request, view, cycle.mode.dcache_on, reply);
    } else if (state_ == State::kCompare || state_ == State::kCompareSaved) {
      compare<Id>(cycle, request, view, reply);
    } else if (Id == kStorePort && state_ == State::kWrite) {
      write(cycle, request, view, reply);
    } else {
      wait<Id>(cycle, request, view, reply);
    }
    if (request.kill) [[unlikely]] {
      reply.data_valid = true;
      if (before != State::kWaitGrant && before != State::kWaitWord) state_ = State::kIdle;
    }
    if (state_ != before || reply.granted) cycle.moved();
    return reply;
  }

  void drop() { state_ = State::kIdle; }

  void describe(auto& key) {
    key(state_);
    key.when(!idle(), uncached_, killed_);
  }

 private:
  enum class State : std::uint8_t {
    kIdle,
    kCompare,
    kCompareSaved,
    kWrite,
    kTagWithCacheOff,
    kWaitHandler,
    kWaitGrant,
    kWaitWord,
    kWaitUncached,
  };
  enum class Lookup : std::uint8_t { kHit, kMiss, kInHandler, kUncached };

  template <PortId Id>
  static bool take_memories(HandlerView& view) {
    if (Id == kStorePort) view.store_refused = view.memories_taken;
    return !std::exchange(view.memories_taken, true);
  }

  static bool set_is_busy(const Datapath& data, Address address) {
    return data.miss.line != kNever && data.dcache.index_of(address) == data.miss.set;
  }
  template <PortId Id>
  static bool set_in_handler(CycleState& cycle, const HandlerView& view) {
    return view.owner != kNoPort &&
           cycle.data([](Datapath& data) { return set_is_busy(data, access_of(data, Id).address); });
  }

  template <PortId Id>
  static void take_tag(Datapath& data, Age age, std::uint8_t bytes) {
    if constexpr (Id == kStorePort) {
      data.port_store = data.stores_taken;
    } else {
      Store& access = data.readers[Id].access;
      access.address = Id == kWalkerPort ? data.walk.pointer : data.accesses[age].physical;
      access.bytes = bytes;
    }
  }

  template <PortId Id>
  [[gnu::always_inline]] static Lookup look_up(Datapath& data) {
    const Address address = access_of(data, Id).address;
    if (Id == kStorePort ? set_is_busy(data, address) && is_dram(address) : line_address(address) == data.miss.line)
      return Lookup::kInHandler;
    CacheLine* const line = data.dcache.find(address);
    if (line == nullptr) return is_dram(address) ? Lookup::kMiss : Lookup::kUncached;
    if constexpr (Id == kStorePort) {
      data.store_line = line;
      return line->shared() ? Lookup::kMiss : Lookup::kHit;
    } else {
      data.readers[Id].bytes = &line->bytes[address % kL1LineBytes];
      return Lookup::kHit;
    }
  }

  template <PortId Id>
  [[gnu::always_inline]] Lookup look_up(CycleState& cycle, const PortRequest& request) const {
    if (state_ == State::kCompareSaved) return cycle.data([](Datapath& data) { return look_up<Id>(data); });
    return cycle.data([age = request.age, bytes = request.bytes](Datapath& data) {
      take_tag<Id>(data, age, bytes);
      return look_up<Id>(data);
    });
  }

  template <PortId Id>
  void begin(const PortRequest& request, HandlerView& view, bool cache_on, PortReply& reply) {
    killed_ = request.kill;
    uncached_ = !cache_on;
    if (!take_memories<Id>(view) && cache_on) return;
    state_ = cache_on ? State::kCompare : State::kTagWithCacheOff;
    reply.granted = Id != kStorePort;
  }

  // A load that is granted in the cycle of a fault gives no tag. The port then keeps the memories until the flush, or
  // until drop().
  template <PortId Id>
  bool lacks_tag(const PortRequest& request, HandlerView& view) const {
    if (request.kill) return true;
    if (Id != kLoadPort || state_ == State::kCompareSaved || request.tag_valid) return false;
    view.load_abandoned = true;
    return true;
  }

  template <PortId Id>
  [[gnu::always_inline]] void compare(CycleState& cycle, const PortRequest& request, HandlerView& view,
                                      PortReply& reply) {
    if (lacks_tag<Id>(request, view)) {
      view.memories_taken = true;
      return;
    }
    const bool next_granted = request.valid && !view.flushing && take_memories<Id>(view);
    const Lookup lookup = look_up<Id>(cycle, request);
    if (lookup != Lookup::kHit) [[unlikely]] {
      uncached_ |= lookup == Lookup::kUncached;
      state_ = lookup == Lookup::kInHandler ? State::kWaitHandler : State::kWaitGrant;
    } else if (Id == kStorePort) {
      state_ = State::kWrite;
    } else {
      reply = {next_granted, !std::exchange(killed_, false)};
      state_ = next_granted ? State::kCompare : State::kIdle;
    }
  }

  void write(CycleState& cycle, const PortRequest& request, HandlerView& view, PortReply& reply) {
    if (view.snoop_writes || set_in_handler<kStorePort>(cycle, view)) {
      state_ = State::kWaitHandler;
    } else if (take_memories<kStorePort>(view)) {
      cycle.data([taken = request.valid](Datapath& data) {
        const Store store = access_of(data, kStorePort);
        data.stores_taken += taken ? 1 : 0;
        data.journal.edit(*data.store_line).write(store.address, store.bytes, store.value);
      });
      reply.granted = true;
      state_ = State::kIdle;
    }
  }

  template <PortId Id>
  void wait(CycleState& cycle, const PortRequest& request, HandlerView& view, PortReply& reply) {
    switch (state_) {
      case State::kTagWithCacheOff:
        if (lacks_tag<Id>(request, view)) break;
        cycle.data([age = request.age, bytes = request.bytes](Datapath& data) { take_tag<Id>(data, age, bytes); });
        state_ = State::kWaitGrant;
        break;
      case State::kWaitHandler:
        if (!set_in_handler<Id>(cycle, view) && take_memories<Id>(view)) state_ = State::kCompareSaved;
        break;
      case State::kWaitGrant:
        wait_for_grant<Id>(cycle, request, view, reply);
        break;
      case State::kWaitWord: {
        const bool next_granted = request.valid && take_memories<Id>(view);
        if (!view.word_valid) break;
        if constexpr (Id != kStorePort) {
          cycle.data([](Datapath& data) {
            data.readers[Id].bytes = &data.link.lanes(kData)[data.miss.access.address % kL1LineBytes];
          });
        }
        reply = {next_granted, !std::exchange(killed_, request.kill)};
        state_ = next_granted ? State::kCompare : State::kIdle;
        break;
      }
      default:
        if (view.uncached_done != Id) break;
        if constexpr (Id != kStorePort) {
          cycle.data([](Datapath& data) {
            const Address lane = data.readers[Id].access.address % kBeatBytes;
            data.readers[Id].bytes = reinterpret_cast<const std::uint8_t*>(&data.uncached_word) + lane;
          });
        }
        reply = {false, !killed_};
        state_ = State::kIdle;
    }
  }

  template <PortId Id>
  void wait_for_grant(CycleState& cycle, const PortRequest& request, const HandlerView& view, PortReply& reply) {
    const bool served = view.owner == Id;
    if (view.uncached_granted == Id) state_ = State::kWaitUncached;
    if (served && view.miss_granted) state_ = Id == kStorePort ? State::kIdle : State::kWaitWord;
    reply.granted = Id == kStorePort && state_ != State::kWaitGrant;
    const auto line_in_handler = [](Datapath& data) {
      return line_address(access_of(data, Id).address) == data.miss.line;
    };
    if (view.owner != kNoPort && !served && cycle.data(line_in_handler)) state_ = State::kWaitHandler;
    if (reply.granted && request.valid) cycle.data([](Datapath& data) { ++data.stores_taken; });
  }

  State state_ = State::kIdle;
  bool uncached_ = false;
  bool killed_ = false;
};

}  // namespace vp::cva6
