#pragma once

#include "models/core/fast/csr_file.h"
#include "models/core/fast/data_cache.h"
#include "models/core/fast/tlb.h"

namespace vp::cva6 {

struct Fault {
  explicit operator bool() const { return cause != Slot::kNoTrap; }

  std::uint8_t cause = Slot::kNoTrap;
  Address value = 0;
};

/// The two TLBs and the page-table walker (mmu, ptw). In each cycle: drive_walker(), translations, end().
class Mmu {
 public:
  struct FetchTranslation {
    bool valid = true;
    Address address = 0;
    std::uint8_t cause = Slot::kNoTrap;
  };
  /// What the load or the store unit asked in one cycle. It learns of a fault in the next.
  struct DataTranslation {
    bool requested = false;
    bool is_store = false;
    bool hit = false;
    Address virtual_address = 0;
    Address address = 0;
    Fault fault;
    /// Nothing but the PMP could refuse it.
    bool reaches_pmp = true;
  };

  Mmu(unsigned tlb_entries, const CsrFile& csrs) : csrs_(csrs), instruction_tlb_(tlb_entries), data_tlb_(tlb_entries) {}

  /// A walk is under way or wanted, or the data cache still works for one.
  bool active() const { return active_; }
  /// Before the other ports of the data cache, if active.
  void drive_walker(CycleState& cycle, DataCache& cache);

  /// Even with translation off, a lookup would count as a use of an entry that happens to match.
  bool fetches_are_plain() const { return !csrs_.mode().protects_fetches && instruction_tlb_.empty(); }
  FetchTranslation translate_fetch(Address address) {
    if (fetches_are_plain() && is_dram(address)) return {.address = address};
    return translate_protected_fetch(address);
  }
  bool may_fetch(Address physical) const { return csrs_.pmp().allows(physical, Pmp::kExecute, csrs_.mode().privilege); }
  /// Every word of the line may be fetched.
  bool line_is_executable(Address line) const { return !csrs_.mode().protects_fetches || all_words_executable(line); }

  void translate_data(CycleState& cycle, Address address, unsigned bytes, bool is_store) {
    data_ = {.requested = true,
             .is_store = is_store,
             .hit = true,
             .virtual_address = address,
             .address = address,
             .fault = {}};
    if (csrs_.mode().protects_data || !data_tlb_.empty() || (address & (bytes - 1)) != 0) [[unlikely]] {
      check_data(cycle, bytes);
    }
  }
  /// The PMP judges an access in the cycle after its request. So call this again once a CSR has been written.
  void protect_data(CycleState& cycle);
  /// Whether the load unit takes this cycle's translation, which hit, for a device's. `previous` is the address that
  /// the units showed in the last cycle, or 0.
  bool looks_like_device(Address previous, Cycle now) const {
    return !is_dram(csrs_.mode().translates_data ? early_address(previous, now) : data_.address);
  }
  const DataTranslation& data() const { return data_; }
  /// At the start of the units' cycle: takes the last one's translation, with the walker's fault if there is one.
  DataTranslation take_data(Address current) {
    DataTranslation last = data_;
    data_.requested = data_.is_store = false;
    data_.fault.cause = Slot::kNoTrap;
    if (state_ >= State::kPageFault) [[unlikely]] {
      add_walker_fault(last, current);
    }
    return last;
  }

  /// If active. Returns whether the instruction TLB changed.
  bool end(CycleState& cycle, const DataCache& cache, bool flush);
  void flush_tlbs(Address address, std::uint16_t asid);

 private:
  enum class State : std::uint8_t { kIdle, kRequest, kRead, kDrain, kPageFault, kAccessFault };

  FetchTranslation translate_protected_fetch(Address address);
  bool all_words_executable(Address line) const;
  void check_data(CycleState& cycle, unsigned bytes);
  Address early_address(Address previous, Cycle now) const;
  bool page_allows(const Page& page) const;
  void add_walker_fault(DataTranslation& last, Address current) const;
  void start_walk(CycleState& cycle);
  void descend(Address table);
  State take_entry(CycleState& cycle);
  bool leaf_is_usable(const Page& page) const;

  const CsrFile& csrs_;
  DataTranslation data_;
  const Page* data_page_ = nullptr;
  bool active_ = false;
  /// The fetch that missed in this cycle.
  Address missed_fetch_ = kNever;

  State state_ = State::kIdle;
  bool for_fetch_ = false;
  Address walked_ = 0;
  std::uint16_t asid_ = 0;
  unsigned level_bits_ = 0;
  std::uint64_t global_ = 0;
  Address pointer_ = 0;
  /// The first cycle in which a TLB has the last walk's page.
  Cycle filled_ = kNever;
  /// The cache's reply in this cycle, and in the last.
  PortReply reply_;
  PortReply last_reply_;

  Tlb instruction_tlb_;
  Tlb data_tlb_;
};

}  // namespace vp::cva6
