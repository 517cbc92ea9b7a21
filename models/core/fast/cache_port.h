#pragma once

#include <utility>

#include "models/core/fast/cache_array.h"
#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// The data cache's users, by priority.
enum PortId : unsigned { kWalkerPort, kLoadPort, kStorePort, kPorts, kNoPort = kPorts };

/// What the miss handler and the snoop controller show the ports in this cycle.
struct HandlerView {
  static constexpr unsigned kNoSet = ~0U;

  /// The line in the miss register, and whose miss it is.
  Address line = kNever;
  unsigned set = kNoSet;
  PortId owner = kNoPort;
  bool miss_granted = false;
  bool word_valid = false;
  PortId uncached_granted = kNoPort;
  PortId uncached_done = kNoPort;
  /// The missing word, and what an uncached load read.
  std::uint64_t word = 0;
  std::uint64_t uncached_word = 0;
  bool snoop_writes = false;
  /// fence.i is emptying the cache.
  bool flushing = false;
  /// Somebody has the memories' one port. Each of the ports sets it in turn, for those behind it.
  bool memories_taken = false;
};

/// A user's request in this cycle. A load's index comes first, and its tag a cycle later.
struct PortRequest {
  bool valid = false;
  bool tag_valid = false;
  bool kill = false;
  /// Physical, once the tag is valid.
  Address address = 0;
  std::uint8_t bytes = 0;
  std::uint64_t value = 0;
};

struct PortReply {
  bool granted = false;
  bool data_valid = false;
  /// The aligned 8 bytes.
  std::uint64_t data = 0;
};

/// One user's controller (cache_ctrl).
class CachePort {
 public:
  bool idle() const { return state_ == State::kIdle; }
  bool wants_line() const { return state_ == State::kWaitGrant && !uncached_; }
  bool wants_uncached() const { return state_ == State::kWaitGrant && uncached_; }
  const StoreData& access() const { return access_; }

  /// Call it in each cycle in which the port is not idle, or is asked for anything.
  template <PortId Id>
  [[gnu::always_inline]] PortReply step(CycleState& cycle, const PortRequest& request, CacheArray& array,
                                        HandlerView& view, bool cache_on) {
    const State before = state_;
    PortReply reply;
    killed_ |= request.kill;
    if (state_ == State::kIdle) {
      if (request.valid && !view.flushing) begin<Id>(request, view, cache_on, reply);
    } else if (state_ == State::kCompare || state_ == State::kCompareSaved) {
      compare<Id>(request, array, view, reply);
    } else if (state_ == State::kWrite) {
      write(array, view, reply);
    } else {
      wait<Id>(request, array, view, reply);
    }
    if (request.kill) [[unlikely]] {
      reply.data_valid = true;
      if (before != State::kWaitGrant && before != State::kWaitWord) state_ = State::kIdle;
    }
    if (state_ != before || reply.granted) cycle.moved();
    return reply;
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

  static bool take_memories(HandlerView& view) { return !std::exchange(view.memories_taken, true); }
  bool line_in_handler(const HandlerView& view) const { return access_.address / kL1LineBytes == view.line; }
  bool set_in_handler(const CacheArray& array, const HandlerView& view) const {
    return array.index_of(access_.address) == view.set;
  }

  template <PortId Id>
  void begin(const PortRequest& request, HandlerView& view, bool cache_on, PortReply& reply) {
    killed_ = request.kill;
    uncached_ = !cache_on;
    if (!take_memories(view) && cache_on) return;
    state_ = cache_on ? State::kCompare : State::kTagWithCacheOff;
    reply.granted = Id != kStorePort;
  }

  // A load that takes another access's fault gives no tag, and the port keeps the memories until the flush.
  template <PortId Id>
  bool lacks_tag(const PortRequest& request) const {
    return request.kill || (Id != kStorePort && state_ != State::kCompareSaved && !request.tag_valid);
  }

  template <PortId Id>
  void compare(const PortRequest& request, CacheArray& array, HandlerView& view, PortReply& reply) {
    if (lacks_tag<Id>(request)) {
      view.memories_taken = true;
      return;
    }
    if (state_ == State::kCompare) access_ = {request.address, request.value, request.bytes};
    const bool next_granted = request.valid && !view.flushing && take_memories(view);
    if (!is_dram(access_.address)) [[unlikely]] {
      uncached_ = true;
      state_ = State::kWaitGrant;
      return;
    }
    if (Id == kStorePort ? set_in_handler(array, view) : line_in_handler(view)) {
      state_ = State::kWaitHandler;
      return;
    }
    const CacheSet& set = array.set_of(access_.address);
    way_ = set.find(access_.address);
    if (way_ == CacheSet::kAbsent || (Id == kStorePort && set.is_shared(way_))) {
      state_ = State::kWaitGrant;
    } else if (Id == kStorePort) {
      state_ = State::kWrite;
    } else {
      reply = {next_granted, !std::exchange(killed_, false), word_at(set.lines[way_], access_.address)};
      state_ = next_granted ? State::kCompare : State::kIdle;
    }
  }

  void write(CacheArray& array, HandlerView& view, PortReply& reply) {
    if (set_in_handler(array, view) || view.snoop_writes) {
      state_ = State::kWaitHandler;
    } else if (take_memories(view)) {
      CacheSet& set = array.set_of(access_.address);
      access_.write_into(set.lines[way_]);
      set.dirty |= 1U << way_;
      reply.granted = true;
      state_ = State::kIdle;
    }
  }

  template <PortId Id>
  void wait(const PortRequest& request, const CacheArray& array, HandlerView& view, PortReply& reply) {
    switch (state_) {
      case State::kTagWithCacheOff:
        if (lacks_tag<Id>(request)) break;
        access_ = {request.address, request.value, request.bytes};
        state_ = State::kWaitGrant;
        break;
      case State::kWaitHandler:
        if (!set_in_handler(array, view) && take_memories(view)) state_ = State::kCompareSaved;
        break;
      case State::kWaitGrant:
        wait_for_grant<Id>(view, reply);
        break;
      case State::kWaitWord: {
        const bool next_granted = request.valid && take_memories(view);
        if (!view.word_valid) break;
        reply = {next_granted, !std::exchange(killed_, request.kill), view.word};
        state_ = next_granted ? State::kCompare : State::kIdle;
        break;
      }
      default:
        if (view.uncached_done != Id) break;
        reply = {false, !killed_, view.uncached_word};
        state_ = State::kIdle;
    }
  }

  template <PortId Id>
  void wait_for_grant(const HandlerView& view, PortReply& reply) {
    const bool served = view.owner == Id;
    if (view.uncached_granted == Id) state_ = State::kWaitUncached;
    if (served && view.miss_granted) state_ = Id == kStorePort ? State::kIdle : State::kWaitWord;
    reply.granted = Id == kStorePort && state_ != State::kWaitGrant;
    if (line_in_handler(view) && !served) state_ = State::kWaitHandler;
  }

  State state_ = State::kIdle;
  bool uncached_ = false;
  bool killed_ = false;
  unsigned way_ = 0;
  StoreData access_;
};

}  // namespace vp::cva6
