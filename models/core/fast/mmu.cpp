#include "models/core/fast/mmu.h"

namespace vp::cva6 {
namespace {

constexpr Address kPhysicalMask = (Address{1} << 56) - 1;

bool is_canonical(Address address) {
  const Address top = address >> (Page::kVirtualBits - 1);
  return top == 0 || top == kNever >> (Page::kVirtualBits - 1);
}

bool is_executable_memory(Address address) { return is_dram(address) || address - VP_SRAM_BASE < VP_SRAM_SIZE; }

}  // namespace

Mmu::FetchTranslation Mmu::translate_protected_fetch(Address address) {
  const Mode& mode = csrs_.mode();
  const Page* page = instruction_tlb_.look_up(address, mode.asid);
  FetchTranslation result{.address = address & kPhysicalMask};
  if (mode.translates_fetches) {
    result.address = page != nullptr ? page->translate(address) : address % (1U << Page::kSmallBits);
    if (!is_canonical(address)) result.cause = isa::kFetchAccessFault;
  }
  if (mode.translates_fetches && page == nullptr) {
    missed_fetch_ = address;
    active_ = true;
    result.valid = for_fetch_ && state_ >= State::kPageFault;
    result.cause = state_ == State::kPageFault ? isa::kFetchPageFault : isa::kFetchAccessFault;
  } else if (mode.translates_fetches && mode.privilege == (page->has(Page::kUser) ? isa::kSupervisor : isa::kUser)) {
    result.cause = isa::kFetchPageFault;
  } else if (!may_fetch(result.address)) {
    result.cause = isa::kFetchAccessFault;
  }
  if (!is_executable_memory(result.address) && state_ != State::kPageFault) result.cause = isa::kFetchAccessFault;
  return result;
}

bool Mmu::all_words_executable(Address line) const {
  for (Address word = line; word < line + kL1LineBytes; word += sizeof(std::uint32_t)) {
    if (!may_fetch(word)) return false;
  }
  return true;
}

bool Mmu::page_allows(const Page& page) const {
  const Mode& mode = csrs_.mode();
  if (data_.is_store && !page.has(Page::kWrite | Page::kDirty)) return false;
  if (page.has(Page::kUser)) return mode.data_privilege != isa::kSupervisor || mode.user_pages_allowed;
  return mode.data_privilege != isa::kUser;
}

// Upstream merges a large page's offset into the wrong bits, and by the size of the last cycle's page. A load from DRAM
// that follows one to a large page therefore often waits as one from a device would.
Address Mmu::early_address(Address previous, Cycle now) const {
  const Address address = data_.virtual_address;
  const bool same_page = (previous ^ address) >> Page::kSmallBits == 0;
  const Page* last = same_page ? data_page_ : data_tlb_.peek(previous, csrs_.mode().asid);
  if (now == filled_ && !for_fetch_ && last == data_tlb_.peek(walked_, asid_)) last = nullptr;
  const Address merged = last != nullptr ? last->offset_mask() >> Page::kSmallBits << 2 * Page::kSmallBits : 0;
  return (data_page_->base() & ~merged) | (address << Page::kSmallBits & merged);
}

void Mmu::check_data(CycleState& cycle, unsigned bytes) {
  const Mode& mode = csrs_.mode();
  const Address address = data_.virtual_address;
  const Page* page = data_page_ = data_tlb_.look_up(address, mode.asid);
  data_.address = address & kPhysicalMask;
  if (mode.translates_data) {
    data_.hit = page != nullptr;
    active_ |= !data_.hit;
    if (data_.hit) data_.address = page->translate(address);
  }

  data_.reaches_pmp = false;
  const auto fail = [&](isa::Cause of_load, isa::Cause of_store, Address value) {
    data_.fault = {data_.is_store ? of_store : of_load, value};
    cycle.moved();
  };
  if (mode.translates_data && !is_canonical(address))
    return fail(isa::kLoadAccessFault, isa::kStoreAccessFault, address);
  if (address % bytes != 0) return fail(isa::kMisalignedLoad, isa::kMisalignedStore, address);
  if (!data_.hit) return;
  if (mode.translates_data && !page_allows(*page)) return fail(isa::kLoadPageFault, isa::kStorePageFault, address);
  data_.reaches_pmp = true;
  protect_data(cycle);
}

void Mmu::protect_data(CycleState& cycle) {
  if (!data_.requested || !data_.reaches_pmp) return;
  const Address address = data_.address & kPhysicalMask;
  data_.fault = {};
  if (csrs_.pmp().allows(address, data_.is_store ? Pmp::kWrite : Pmp::kRead, csrs_.mode().data_privilege)) return;
  data_.fault = {data_.is_store ? isa::kStoreAccessFault : isa::kLoadAccessFault, address};
  cycle.moved();
}

void Mmu::add_walker_fault(DataTranslation& last, Address current) const {
  if (for_fetch_ || !csrs_.mode().translates_data || last.fault || (last.requested && last.hit)) return;
  if (state_ == State::kPageFault) last.fault = {last.is_store ? isa::kStorePageFault : isa::kLoadPageFault, walked_};
  if (state_ == State::kAccessFault)
    last.fault = {last.is_store ? isa::kStoreAccessFault : isa::kLoadAccessFault, current};
}

void Mmu::drive_walker(CycleState& cycle, DataCache& cache) {
  last_reply_ = reply_;
  const PortRequest request{
      .valid = state_ == State::kRequest, .tag_valid = last_reply_.granted, .address = pointer_, .bytes = kBeatBytes};
  reply_ = cache.step<kWalkerPort>(cycle, request, csrs_.mode().dcache_on);
  if (request.valid && reply_.granted) cycle.signal(VP_EVU_WALK_READ);
}

bool Mmu::end(CycleState& cycle, const DataCache& cache, bool flush) {
  const State before = state_;
  const bool awaits_data =
      state_ == State::kRead ? !last_reply_.data_valid : state_ == State::kRequest && reply_.granted;
  bool fetch_filled = false;
  if (state_ == State::kIdle) {
    start_walk(cycle);
  } else if (state_ == State::kRequest) {
    if (reply_.granted) state_ = State::kRead;
  } else if (state_ >= State::kPageFault) {
    cycle.signal(VP_EVU_WALK_FAULT);
    state_ = State::kIdle;
  } else if (last_reply_.data_valid) {
    state_ = state_ == State::kRead ? take_entry(cycle) : State::kIdle;
    fetch_filled = for_fetch_;
  }
  if (flush) state_ = awaits_data ? State::kDrain : State::kIdle;
  if (state_ != before || reply_.data_valid) cycle.moved();
  missed_fetch_ = kNever;
  active_ = state_ != State::kIdle || !cache.port_idle(kWalkerPort) || reply_.data_valid;
  return fetch_filled;
}

void Mmu::start_walk(CycleState& cycle) {
  for_fetch_ = missed_fetch_ != kNever && !data_.requested;
  if (!for_fetch_ && (!data_.requested || data_.hit)) return;
  cycle.signal(for_fetch_ ? VP_EVU_ITLB_MISS : VP_EVU_DTLB_MISS);
  cycle.signal(VP_EVU_WALK);
  walked_ = for_fetch_ ? missed_fetch_ : data_.virtual_address;
  asid_ = csrs_.mode().asid;
  global_ = 0;
  level_bits_ = Page::kVirtualBits;
  descend(csrs_.mode().root_table);
  state_ = State::kRequest;
}

void Mmu::descend(Address table) {
  level_bits_ -= Page::kLevelBits;
  pointer_ = table + (walked_ >> level_bits_) % (1U << Page::kLevelBits) * kBeatBytes;
}

bool Mmu::leaf_is_usable(const Page& page) const {
  if (!page.has(Page::kAccessed) || (page.base() & page.offset_mask()) != 0) return false;
  if (for_fetch_) return page.has(Page::kExecute);
  if (data_.is_store && !page.has(Page::kWrite | Page::kDirty)) return false;
  return page.has(Page::kRead) || csrs_.mode().executable_is_readable;
}

Mmu::State Mmu::take_entry(CycleState& cycle) {
  const Page page{last_reply_.data | global_, level_bits_};
  global_ = page.entry & Page::kGlobal;
  if (!csrs_.pmp().allows(pointer_, Pmp::kRead, isa::kSupervisor)) return State::kAccessFault;
  if (!page.has(Page::kValid) || (page.has(Page::kWrite) && !page.has(Page::kRead))) return State::kPageFault;
  if (!page.has(Page::kRead) && !page.has(Page::kExecute)) {
    if (level_bits_ == Page::kSmallBits) return State::kPageFault;
    descend(page.base());
    return State::kRequest;
  }
  if (!leaf_is_usable(page)) return State::kPageFault;
  (for_fetch_ ? instruction_tlb_ : data_tlb_).fill(walked_, asid_, page);
  filled_ = cycle.now + 1;
  cycle.signal(VP_EVU_WALK_4K + (level_bits_ - Page::kSmallBits) / Page::kLevelBits);
  return State::kIdle;
}

void Mmu::flush_tlbs(Address address, std::uint16_t asid) {
  instruction_tlb_.flush(address, asid);
  data_tlb_.flush(address, asid);
}

}  // namespace vp::cva6
