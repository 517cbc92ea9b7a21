#pragma once

#include "models/core/fast/mmu.h"
#include "models/core/fast/store_buffer.h"
#include "models/isa/execute.h"
#include "models/isa/float_result.h"

namespace vp::cva6 {

/// load_store_unit, with its input queue (lsu_bypass), load_unit, store_unit and amo_buffer.
class LoadStoreUnit {
 public:
  /// What the commit stage did in this cycle.
  struct Commits {
    /// The oldest instruction at the start of the cycle.
    const Slot* oldest = nullptr;
    bool store = false;
    bool flush = false;
  };

  LoadStoreUnit(Registers& registers, const CsrFile& csrs, Mmu& mmu, DataCache& cache)
      : registers_(registers), mode_(csrs.mode()), mmu_(mmu), cache_(cache) {}

  /// Whether the queue was empty at the start of this cycle.
  bool ready() const { return ready_; }
  void issue(Slot& slot, Address address, std::uint64_t value) {
    arriving_ = {&slot, address, value};
    active_ = true;
  }

  const StoreBuffer& stores() const { return stores_; }
  const AtomicAccess* atomic() const { return has_atomic_ ? &atomic_ : nullptr; }

  [[gnu::always_inline]] void step(CycleState& cycle, const Commits& commits) {
    ready_ = queued_ == 0;
    if (!active_ && !commits.flush) return;
    const Access& head = queued_ == 0 ? arriving_ : queue_[oldest_];
    const bool loads = head.slot != nullptr && head.slot->instruction.unit == isa::Unit::kLoad;
    const Mmu::DataTranslation last = mmu_.take_data(head.address);

    unsigned pops = 0;
    if (loads || load_state_ != LoadState::kIdle || !cache_.port_idle(kLoadPort))
      pops += load(cycle, commits, head, loads, last) ? 1 : 0;
    if (stores_.has_committed() || !cache_.port_idle(kStorePort)) drain_store(cycle);
    const bool stores = head.slot != nullptr && !loads;
    if (stores || store_state_ != StoreState::kIdle) pops += store(cycle, commits, head, stores, last) ? 1 : 0;
    last_address_ = head.address;
    if (commits.store) stores_.commit();
    if (pops != 0 || arriving_.slot != nullptr) advance_queue(cycle, pops);
    if (commits.flush) flush();

    active_ = queued_ != 0 || load_state_ != LoadState::kIdle || store_state_ != StoreState::kIdle ||
              !stores_.empty() || !cache_.port_idle(kLoadPort) || !cache_.port_idle(kStorePort) ||
              mmu_.data().requested;
  }

 private:
  struct Access {
    Slot* slot = nullptr;
    Address address = 0;
    std::uint64_t value = 0;
  };
  enum class LoadState : std::uint8_t {
    kIdle,
    kSendTag,
    kWaitGrant,
    kWaitAlias,
    kAbort,
    kAbortDevice,
    kWaitStores,
    kWaitTranslation,
    kFlushed
  };
  enum class StoreState : std::uint8_t { kIdle, kStore, kWaitTranslation, kWaitRoom };

  bool aliases_a_store(Address address, const Mmu::DataTranslation& last) const {
    return stores_.may_alias(address) ||
           (store_state_ == StoreState::kStore && StoreBuffer::may_alias(last.address, address));
  }

  /// The load unit's request to the cache, and its next state unless that is granted.
  LoadState prepare_load(CycleState& cycle, const Access& head, bool valid, const Mmu::DataTranslation& last,
                         PortRequest& request) {
    const auto translate = [&] { mmu_.translate_data(cycle, head.address, head.slot->instruction.bytes, false); };
    if (load_state_ <= LoadState::kSendTag) [[likely]] {
      request.tag_valid = load_state_ == LoadState::kSendTag;
      request.kill = request.tag_valid && last.fault;
      if (!valid) return LoadState::kIdle;
      translate();
      request.valid = !aliases_a_store(head.address, last);
      return request.valid ? LoadState::kWaitGrant : LoadState::kWaitAlias;
    }
    switch (load_state_) {
      case LoadState::kWaitGrant:
        translate();
        request.valid = true;
        return LoadState::kWaitGrant;
      case LoadState::kWaitAlias:
        return aliases_a_store(head.address, last) ? LoadState::kWaitAlias : LoadState::kWaitGrant;
      case LoadState::kWaitStores:
        return LoadState::kWaitTranslation;
      case LoadState::kWaitTranslation:
        translate();
        return mmu_.data().hit ? LoadState::kWaitGrant : LoadState::kWaitTranslation;
      default:
        request.kill = request.tag_valid = true;
        if (load_state_ == LoadState::kFlushed) return LoadState::kIdle;
        return load_state_ == LoadState::kAbort ? LoadState::kWaitTranslation : LoadState::kWaitStores;
    }
  }

  /// Returns whether it takes the queue's head.
  [[gnu::always_inline]] bool load(CycleState& cycle, const Commits& commits, const Access& head, bool valid,
                                   const Mmu::DataTranslation& last) {
    PortRequest request{.address = last.address, .bytes = loading_->instruction.bytes};
    LoadState next = prepare_load(cycle, head, valid, last, request);
    const PortReply reply = cache_.step<kLoadPort>(cycle, request, mode_.dcache_on);
    bool pops = false;
    if (request.valid && reply.granted) {
      // A device is read only by the oldest instruction, after all stores. Until then the load tries again and again.
      const bool too_early = mmu_.data().hit && mmu_.looks_like_device(last_address_, cycle.now) &&
                             (head.slot != commits.oldest || !stores_.empty());
      pops = mmu_.data().hit && !too_early;
      next = pops ? LoadState::kSendTag : mmu_.data().hit ? LoadState::kAbortDevice : LoadState::kAbort;
    }

    if (last.fault) [[unlikely]] {
      if (reply.data_valid && load_state_ == LoadState::kSendTag) fail_load(cycle, *loading_, last.fault);
      if (valid && !reply.data_valid) fail_load(cycle, *head.slot, last.fault);
      pops |= valid && !reply.data_valid;
      if (valid) next = LoadState::kIdle;
    }
    if (reply.data_valid && !request.kill && load_state_ != LoadState::kWaitTranslation) {
      const std::uint64_t data = reply.data >> 8 * (loading_->address % kBeatBytes);
      registers_.write_back(*loading_, isa::loaded(loading_->instruction, data) | box_, cycle.now + 1, cycle.now + 2);
      cycle.moving_for(2);
    }
    if (pops && !last.fault) {
      loading_ = head.slot;
      box_ = loading_->instruction.rd >= isa::kF0 && loading_->instruction.bytes == 4 ? isa::kNanBox : 0;
    }
    if (next != load_state_) cycle.moved();
    load_state_ = next;
    return pops;
  }

  void fail_load(CycleState& cycle, Slot& slot, const Fault& fault) {
    registers_.write_back(slot, box_, cycle.now + 2, cycle.now + 2);
    slot.cause = fault.cause;
    slot.address = fault.value;
    cycle.moving_for(2);
  }

  [[gnu::always_inline]] void drain_store(CycleState& cycle) {
    const StoreData& oldest = stores_.oldest();
    const PortRequest request{
        .valid = stores_.has_committed(), .address = oldest.address, .bytes = oldest.bytes, .value = oldest.value};
    if (cache_.step<kStorePort>(cycle, request, mode_.dcache_on).granted) stores_.take();
  }

  [[gnu::always_inline]] bool store(CycleState& cycle, const Commits& commits, const Access& head, bool valid,
                                    const Mmu::DataTranslation& last) {
    const bool has_room = (stores_.can_add() || commits.store) && !has_atomic_;
    const bool faults = last.fault && store_state_ != StoreState::kIdle;
    if (store_state_ == StoreState::kStore || faults) finish_store(cycle, head, last, commits.flush);

    const bool is_atomic = valid && head.slot->instruction.unit == isa::Unit::kAtomic;
    StoreState next = StoreState::kIdle;
    if (valid && (store_state_ != StoreState::kStore || !is_atomic)) {
      mmu_.translate_data(cycle, head.address, head.slot->instruction.bytes, true);
      const bool hit = mmu_.data().hit;
      if (store_state_ <= StoreState::kStore) {
        next = !has_room ? StoreState::kWaitRoom : hit ? StoreState::kStore : StoreState::kWaitTranslation;
      } else if (!hit || (store_state_ == StoreState::kWaitRoom && !has_room)) {
        next = store_state_;
      }
      storing_ = head;
      store_is_atomic_ = is_atomic;
    }
    if (faults) next = StoreState::kIdle;
    if (next != store_state_) cycle.moved();
    store_state_ = next;
    return faults || next == StoreState::kStore;
  }

  void finish_store(CycleState& cycle, const Access& head, const Mmu::DataTranslation& last, bool flush) {
    Slot& slot = *storing_.slot;
    // Until the flush, an atomic's register has the data of whichever access is next.
    registers_.write_back(slot, head.value, last.fault ? cycle.now + 1 : cycle.now, cycle.now + 1);
    cycle.moved();
    const StoreData data{last.address, storing_.value, slot.instruction.bytes};
    if (last.fault) {
      slot.cause = last.fault.cause;
      slot.address = last.fault.value;
    } else if (!store_is_atomic_) {
      stores_.add(data);
    } else if (!flush) {
      atomic_ = {data, slot.instruction.op};
      has_atomic_ = true;
    }
  }

  // After a fault the store unit pops even an empty queue, which then jams until the flush. So the count wraps.
  void advance_queue(CycleState& cycle, unsigned pops) {
    cycle.moved();
    if (arriving_.slot != nullptr) {
      queue_[newest_ ^= 1] = arriving_;
      arriving_ = {};
      ++queued_;
    }
    for (; pops != 0; --pops) {
      queue_[oldest_].slot = nullptr;
      oldest_ ^= 1;
      --queued_;
    }
    queued_ %= 4;
  }

  void flush() {
    queue_ = {};
    queued_ = oldest_ = 0;
    newest_ = 1;
    load_state_ = LoadState::kFlushed;
    store_state_ = StoreState::kIdle;
    stores_.flush();
    has_atomic_ = false;
  }

  Registers& registers_;
  const Mode& mode_;
  Mmu& mmu_;
  DataCache& cache_;
  bool active_ = false;
  bool ready_ = true;
  LoadState load_state_ = LoadState::kIdle;
  StoreState store_state_ = StoreState::kIdle;
  bool store_is_atomic_ = false;
  bool has_atomic_ = false;

  /// Issued in the last cycle.
  Access arriving_;
  std::array<Access, 2> queue_;
  unsigned queued_ = 0;
  unsigned oldest_ = 0;
  unsigned newest_ = 1;

  Address last_address_ = 0;

  Slot no_load_;
  /// The load that the cache has, or had last.
  Slot* loading_ = &no_load_;
  /// Its NaN box, if it has one. A load that faults gets that too.
  std::uint64_t box_ = 0;
  Access storing_;
  StoreBuffer stores_;
  AtomicAccess atomic_;
};

}  // namespace vp::cva6
