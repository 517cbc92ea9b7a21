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
    /// The oldest instruction at the start of the cycle, and whether that has committed as a store.
    const Slot* oldest = nullptr;
    bool store = false;
    bool flush = false;
  };

  LoadStoreUnit(Window& window, Mmu& mmu, DataCache& cache) : window_(window), mmu_(mmu), cache_(cache) {}

  /// Whether the queue was empty at the start of this cycle.
  bool ready() const { return ready_; }
  [[gnu::always_inline]] void issue(CycleState& cycle, Slot& slot, Cell base, Cell stored) {
    const Decoded& instruction = slot.instruction;
    const auto alignment = static_cast<std::uint16_t>(instruction.bytes - 1);
    const Target target = with_constant<false, true>(instruction.unit == isa::Unit::kLoad, [&](auto loads) {
      return cycle.data([offset = instruction.imm, alignment, base, stored](Datapath& data) {
        const Address address = data.registers[base] + offset;
        const std::uint64_t value = decltype(loads)::value ? std::uint64_t(offset) : data.registers[stored];
        const Target found = target_of(address, alignment);
        Access& access = data.accesses.add();
        access.address = access.physical = address;
        access.value = value;
        return found;
      });
    });
    slot.access = ++cycle.newest_access;
    stores_.grow_older();
    arriving_ = {&slot, slot.access, target};
    active_ = true;
  }

  const StoreBuffer& stores() const { return stores_; }
  /// Its access is kNoAccess if there is none.
  const AtomicAccess& atomic() const { return atomic_; }

  [[gnu::always_inline]] void step(CycleState& cycle, const Commits& commits) {
    ready_ = queued_ == 0;
    if (!active_ && !commits.flush) return;
    const Entry& head = queued_ == 0 ? arriving_ : queue_[oldest_];
    const bool loads = head.slot != nullptr && head.slot->instruction.unit == isa::Unit::kLoad;
    const Mmu::DataTranslation last = mmu_.take_data(cycle, head.access);

    unsigned pops = 0;
    if (loads || load_state_ != LoadState::kIdle || !cache_.port_idle(kLoadPort))
      pops += load(cycle, commits, head, loads, last) ? 1 : 0;
    if (stores_.has_committed() || !cache_.port_idle(kStorePort)) {
      const bool offered = stores_.has_committed();
      if (cache_.step<kStorePort>(cycle, {.valid = offered}).granted && offered) stores_.take();
    }
    const bool stores = head.slot != nullptr && !loads;
    if (stores || store_state_ != StoreState::kIdle) pops += store(cycle, commits, head, stores, last) ? 1 : 0;
    last_access_ = head.access;
    if (commits.store) stores_.commit(cycle.age_of(commits.oldest->access));
    if (pops != 0 || arriving_.slot != nullptr) advance_queue(cycle, pops);
    if (commits.flush) flush();

    active_ = queued_ != 0 || load_state_ != LoadState::kIdle || store_state_ != StoreState::kIdle ||
              !stores_.empty() || !cache_.port_idle(kLoadPort) || !cache_.port_idle(kStorePort) ||
              mmu_.data().requested();
  }

  void describe(auto& key, CycleState& cycle) {
    key(active_, load_state_, store_state_, queued_, oldest_, stores_, boxes_, aborted_faults_);
    for (Entry* entry : {&arriving_, &queue_[0], &queue_[1]}) {
      window_.describe_slot(key, entry->slot);
      cycle.describe_access(key, entry->access);
      key.when(entry->slot != nullptr, entry->target);
    }
    cycle.describe_access(key, last_access_);
    window_.describe_slot(key, loading_);
    if (store_state_ != StoreState::kIdle) window_.describe_slot(key, storing_);
    cycle.describe_access(key, atomic_.access);
    key.when(atomic_.access != kNoAccess, atomic_.op, atomic_.bytes);
  }

 private:
  /// Once it has been taken, only its slot is cleared: a jammed queue still shows its address and data.
  struct Entry {
    Slot* slot = nullptr;
    AccessId access = kNoAccess;
    Target target = Target::kDram;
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
  static constexpr std::uint8_t kMostAbortedFaults = 255;
  enum class StoreState : std::uint8_t { kIdle, kStore, kWaitTranslation, kWaitRoom };

  bool aliases_a_store(CycleState& cycle, const Entry& load) const {
    const unsigned entering = store_state_ == StoreState::kStore ? 1U << cycle.age_of(storing_->access) : 0;
    return stores_.may_alias(cycle, cycle.age_of(load.access), entering);
  }

  void translate(CycleState& cycle, const Entry& head, bool is_store) {
    mmu_.translate_data(cycle, head.access, head.target, head.slot->instruction.bytes, is_store);
  }

  /// The load unit's request to the cache, and its next state unless that is granted.
  [[gnu::always_inline]] LoadState prepare_load(CycleState& cycle, const Entry& head, bool valid,
                                                const Mmu::DataTranslation& last, PortRequest& request) {
    if (load_state_ <= LoadState::kSendTag) [[likely]] {
      if (load_state_ == LoadState::kSendTag) {
        request = {.tag_valid = true,
                   .kill = last.faults(),
                   .age = cycle.age_of(loading_->access),
                   .bytes = loading_->instruction.bytes};
      }
      if (!valid) return LoadState::kIdle;
      translate(cycle, head, false);
      request.valid = !aliases_a_store(cycle, head);
      return request.valid ? LoadState::kWaitGrant : LoadState::kWaitAlias;
    }
    switch (load_state_) {
      case LoadState::kWaitGrant:
        translate(cycle, head, false);
        request.valid = true;
        return LoadState::kWaitGrant;
      case LoadState::kWaitAlias:
        return aliases_a_store(cycle, head) ? LoadState::kWaitAlias : LoadState::kWaitGrant;
      case LoadState::kWaitStores:
        return LoadState::kWaitTranslation;
      case LoadState::kWaitTranslation:
        translate(cycle, head, false);
        return mmu_.data().hit ? LoadState::kWaitGrant : LoadState::kWaitTranslation;
      default:
        request.kill = request.tag_valid = true;
        if (load_state_ == LoadState::kFlushed) return LoadState::kIdle;
        return load_state_ == LoadState::kAbort ? LoadState::kWaitTranslation : LoadState::kWaitStores;
    }
  }

  /// Returns whether it takes the queue's head.
  [[gnu::always_inline]] bool load(CycleState& cycle, const Commits& commits, const Entry& head, bool valid,
                                   const Mmu::DataTranslation& last) {
    PortRequest request;
    LoadState next = prepare_load(cycle, head, valid, last, request);
    const PortReply reply = cache_.step<kLoadPort>(cycle, request);
    bool pops = false;
    if (request.valid && reply.granted) {
      // A device is read only by the oldest instruction, after all stores. Until then the load tries again and again.
      const bool too_early = mmu_.data().hit && (head.slot != commits.oldest || !stores_.empty()) &&
                             mmu_.looks_like_device(cycle, head.target, last, last_access_);
      pops = mmu_.data().hit && !too_early;
      next = pops ? LoadState::kSendTag : mmu_.data().hit ? LoadState::kAbortDevice : LoadState::kAbort;
    }

    if (last.faults()) [[unlikely]] {
      if (reply.data_valid && load_state_ == LoadState::kSendTag)
        fail_load(cycle, *std::exchange(loading_, nullptr), last.cause);
      // The cache's answer goes first, even that to an abort, and the load tries again. That could go on for ever.
      const bool aborts = load_state_ == LoadState::kAbort || load_state_ == LoadState::kAbortDevice;
      const bool fails = valid && (!reply.data_valid || (aborts && aborted_faults_++ == kMostAbortedFaults));
      if (fails) fail_load(cycle, *head.slot, last.cause);
      // A load that has waited behind an older one must stay for its next try.
      if (load_state_ == LoadState::kWaitGrant) pops = false;
      pops |= fails;
      if (valid) next = LoadState::kIdle;
    } else if (cache_.load_abandoned()) [[unlikely]] {
      // If the fault has gone by its next try, no trap will come to free the port that the load itself has left.
      if (load_state_ == LoadState::kWaitGrant && head.slot == commits.oldest && mmu_.data().hit)
        cache_.drop_load(cycle);
    }
    if (reply.data_valid && !request.kill && load_state_ != LoadState::kWaitTranslation) finish_load(cycle);
    if (pops && !last.faults()) {
      loading_ = head.slot;
      boxes_ = loading_->instruction.rd >= isa::kF0 && loading_->instruction.bytes == 4;
    }
    if (pops) aborted_faults_ = 0;
    if (next != load_state_) cycle.moved();
    load_state_ = next;
    return pops;
  }

  template <typename Loaded, std::uint64_t Box = 0>
  [[gnu::always_inline]] static void write_loaded(CycleState& cycle, Cell cell) {
    cycle.data([cell](Datapath& data) {
      Loaded value = 0;
      std::memcpy(&value, data.readers[kLoadPort].bytes, sizeof value);
      data.registers.write(cell, static_cast<std::uint64_t>(value) | Box);
    });
  }

  [[gnu::always_inline]] void finish_load(CycleState& cycle) {
    check(loading_ != nullptr, "the data cache answered a load that is not in flight");
    Slot& slot = *std::exchange(loading_, nullptr);
    const Cell cell = slot.claim_cell();
    const unsigned bytes = slot.instruction.bytes;
    const bool extends = slot.instruction.op != isa::Op::kLoadUnsigned;
    if (bytes == 8) {
      write_loaded<std::uint64_t>(cycle, cell);
    } else if (boxes_) {
      write_loaded<std::uint32_t, isa::kNanBox>(cycle, cell);
    } else if (bytes == 4) {
      extends ? write_loaded<std::int32_t>(cycle, cell) : write_loaded<std::uint32_t>(cycle, cell);
    } else if (bytes == 2) {
      extends ? write_loaded<std::int16_t>(cycle, cell) : write_loaded<std::uint16_t>(cycle, cell);
    } else {
      extends ? write_loaded<std::int8_t>(cycle, cell) : write_loaded<std::uint8_t>(cycle, cell);
    }
    window_.write_back(slot, cycle.now + 1, cycle.now + 2);
    cycle.moving_for(2);
  }

  static void fail(CycleState& cycle, Slot& slot, std::uint8_t cause) {
    slot.cause = cause;
    slot.tval = 0;
    cycle.data([age = cycle.age_of(slot.access)](Datapath& data) { data.accesses[age].tval = data.fault_value; });
  }

  void fail_load(CycleState& cycle, Slot& slot, std::uint8_t cause) {
    cycle.data([cell = slot.claim_cell(), boxes = boxes_](Datapath& data) {
      data.registers.write(cell, boxes ? isa::kNanBox : 0);
    });
    window_.write_back(slot, cycle.now + 2, cycle.now + 2);
    fail(cycle, slot, cause);
    cycle.moving_for(2);
  }

  [[gnu::always_inline]] bool store(CycleState& cycle, const Commits& commits, const Entry& head, bool valid,
                                    const Mmu::DataTranslation& last) {
    const bool has_room = (stores_.can_add() || commits.store) && atomic_.access == kNoAccess;
    const bool faults = last.faults() && store_state_ != StoreState::kIdle;
    if (store_state_ == StoreState::kStore || faults) finish_store(cycle, head, last, commits.flush);

    const bool is_atomic = valid && head.slot->instruction.unit == isa::Unit::kAtomic;
    StoreState next = StoreState::kIdle;
    if (valid && (store_state_ != StoreState::kStore || !is_atomic)) {
      translate(cycle, head, true);
      const bool hit = mmu_.data().hit;
      if (store_state_ <= StoreState::kStore) {
        next = !has_room ? StoreState::kWaitRoom : hit ? StoreState::kStore : StoreState::kWaitTranslation;
      } else if (!hit || (store_state_ == StoreState::kWaitRoom && !has_room)) {
        next = store_state_;
      }
      storing_ = head.slot;
    }
    if (faults) next = StoreState::kIdle;
    if (next != store_state_) cycle.moved();
    store_state_ = next;
    return faults || next == StoreState::kStore;
  }

  void finish_store(CycleState& cycle, const Entry& head, const Mmu::DataTranslation& last, bool flush) {
    Slot& slot = *storing_;
    if (slot.instruction.rd != 0) forward_next_data(cycle, slot, head);
    window_.write_back(slot, last.faults() ? cycle.now + 1 : cycle.now, cycle.now + 1);
    cycle.moved();
    if (last.faults()) {
      fail(cycle, slot, last.cause);
    } else if (slot.instruction.unit != isa::Unit::kAtomic) {
      stores_.add(cycle.age_of(slot.access));
    } else if (!flush) {
      atomic_ = {slot.access, slot.instruction.op, slot.instruction.bytes};
    }
  }

  // Until the flush, an atomic's register has the data of whichever access is next.
  static void forward_next_data(CycleState& cycle, Slot& atomic, const Entry& next) {
    const Cell cell = atomic.claim_cell();
    if (next.access == kNoAccess) return cycle.data([cell](Datapath& data) { data.registers.write(cell, 0); });
    cycle.data([age = cycle.age_of(next.access), cell](Datapath& data) {
      data.registers.write(cell, data.accesses[age].value);
    });
  }

  // After a fault the store unit pops even an empty queue, which then jams until the flush. So the count wraps.
  void advance_queue(CycleState& cycle, unsigned pops) {
    cycle.moved();
    if (arriving_.slot != nullptr) {
      queue_ = {std::exchange(arriving_, {}), queue_[0]};
      oldest_ ^= 1;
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
    queued_ = 0;
    oldest_ = 1;
    load_state_ = LoadState::kFlushed;
    aborted_faults_ = 0;
    store_state_ = StoreState::kIdle;
    loading_ = nullptr;
    stores_.flush();
    atomic_ = {};
  }

  Window& window_;
  Mmu& mmu_;
  DataCache& cache_;
  bool active_ = false;
  bool ready_ = true;
  LoadState load_state_ = LoadState::kIdle;
  StoreState store_state_ = StoreState::kIdle;

  /// Issued in the last cycle.
  Entry arriving_;
  /// The newest first.
  std::array<Entry, 2> queue_;
  std::uint8_t queued_ = 0;
  std::uint8_t oldest_ = 1;
  /// The head of the last cycle.
  AccessId last_access_ = kNoAccess;

  /// The load that the cache has, if any.
  Slot* loading_ = nullptr;
  /// The last such load has a NaN box. One that faults gets that too.
  bool boxes_ = false;
  /// How often the queue's head has faulted while it was being aborted.
  std::uint8_t aborted_faults_ = 0;
  Slot* storing_ = nullptr;
  StoreBuffer stores_;
  AtomicAccess atomic_;
};

}  // namespace vp::cva6
