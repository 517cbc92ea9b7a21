#pragma once

#include "models/core/fast/data_cache.h"

namespace vp::cva6 {

inline constexpr Address kPhysicalMask = (Address{1} << 56) - 1;

/// What an access is while nothing translates or protects it. One that is odd is misaligned, or has too many bits.
enum class Target : std::uint8_t { kDram, kDevice, kOdd };

inline Target target_of(Address address, Address alignment) {
  if ((address & alignment) != 0) return Target::kOdd;
  return is_dram(address) ? Target::kDram : address <= kPhysicalMask ? Target::kDevice : Target::kOdd;
}

/// The two TLBs and the page-table walker (mmu, ptw). In each cycle: drive_walker(), translations, end().
class Mmu {
 public:
  /// The physical address is in Datapath::fetch.
  struct FetchTranslation {
    bool valid = true;
    bool cacheable = false;
    std::uint8_t cause = Slot::kNoTrap;
  };
  /// What the load or the store unit asked in one cycle. It learns of a fault in the next.
  struct DataTranslation {
    bool requested() const { return access != kNoAccess; }
    bool faults() const { return cause != Slot::kNoTrap; }

    AccessId access = kNoAccess;
    bool is_store = false;
    bool hit = false;
    std::uint8_t cause = Slot::kNoTrap;
    /// Its address is misaligned, or is no virtual address at all.
    bool malformed = false;
    /// Nothing but the PMP could refuse it.
    bool reaches_pmp = false;
  };

  /// A walk is under way or wanted, or the data cache still works for one.
  bool active() const { return active_; }
  /// Before the other ports of the data cache, if active.
  void drive_walker(CycleState& cycle, DataCache& cache);

  FetchTranslation translate_fetch(CycleState& cycle, Address address);
  static bool may_fetch(const Datapath& data, Address physical) {
    return data.csrs.pmp().allows(physical, Pmp::kExecute, data.csrs.mode().privilege);
  }
  /// After a translation without a fault: notes the addresses around it that are as good, and that no lookup need see.
  static void open_fetches(Datapath& data, Address address);

  void translate_data(CycleState& cycle, AccessId access, Target target, std::uint8_t bytes, bool is_store) {
    data_ = {.access = access, .is_store = is_store, .hit = true, .reaches_pmp = true};
    // Even with translation off, a lookup counts as a use of an entry that happens to match.
    if (cycle.mode.protects_data || cycle.mode.translates_data || has_data_pages_ || target == Target::kOdd)
        [[unlikely]] {
      check_data(cycle, bytes);
    }
  }
  /// The PMP judges an access in the cycle after its request. So call this again once a CSR has been written.
  void protect_data(CycleState& cycle);
  /// Whether the load unit takes this cycle's translation, which hit, for a device's. `last` is the last cycle's, and
  /// `previous` the access that the units showed then, if any.
  bool looks_like_device(CycleState& cycle, Target target, const DataTranslation& last, AccessId previous) const {
    if (cycle.mode.translates_data && !last.malformed) return translates_to_device(cycle, previous);
    return target == Target::kOdd ? is_device_untranslated(cycle) : target == Target::kDevice;
  }
  const DataTranslation& data() const { return data_; }
  /// At the start of the units' cycle: takes the last one's translation, with the walker's fault if there is one. A
  /// fault's value is then in Datapath::fault_value.
  DataTranslation take_data(CycleState& cycle, AccessId current) {
    DataTranslation last = std::exchange(data_, {});
    if (last.faults() || state_ >= State::kPageFault) [[unlikely]] {
      find_fault(cycle, last, current);
    }
    return last;
  }

  /// If active. Returns whether the instruction TLB changed.
  bool end(CycleState& cycle, const DataCache& cache, bool flush);
  /// For the `sfence.vma` that commits.
  void flush_tlbs(CycleState& cycle);

  void describe(auto& key, CycleState& cycle) {
    cycle.describe_access(key, data_.access);
    key(data_.is_store, data_.hit, data_.cause, data_.malformed, has_data_pages_, active_, state_, reply_);
    key.when(state_ != State::kIdle, for_fetch_);
  }

 private:
  enum class State : std::uint8_t { kIdle, kRequest, kRead, kDrain, kPageFault, kAccessFault };

  void check_data(CycleState& cycle, std::uint8_t bytes);
  bool translates_to_device(CycleState& cycle, AccessId previous) const;
  bool is_device_untranslated(CycleState& cycle) const;
  void find_fault(CycleState& cycle, DataTranslation& last, AccessId current) const;
  void start_walk(CycleState& cycle);
  State take_entry(CycleState& cycle);

  DataTranslation data_;
  /// The data TLB is not empty.
  bool has_data_pages_ = false;
  bool active_ = false;
  /// The fetch that missed in this cycle.
  Address missed_fetch_ = kNever;

  State state_ = State::kIdle;
  bool for_fetch_ = false;
  /// The cache's reply in this cycle, and in the last.
  PortReply reply_;
  PortReply last_reply_;
};

}  // namespace vp::cva6
