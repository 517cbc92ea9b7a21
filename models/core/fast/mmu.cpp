#include "models/core/fast/mmu.h"

namespace vp::cva6 {
namespace {

constexpr Address kPageBytes = 1U << Page::kSmallBits;

bool is_canonical(Address address) {
  const Address top = address >> (Page::kVirtualBits - 1);
  return top == 0 || top == kNever >> (Page::kVirtualBits - 1);
}

struct FetchCheck {
  bool operator==(const FetchCheck&) const = default;

  bool missed = false;
  std::uint8_t cause = Slot::kNoTrap;
  bool in_dram = false;
  bool in_sram = false;
};

FetchCheck check_fetch(Datapath& data, Address address) {
  const Mode& mode = data.csrs.mode();
  const Page* page = data.instruction_tlb.look_up(address, data.csrs.asid());
  FetchCheck result{.missed = mode.translates_fetches && page == nullptr};
  Address& physical = data.fetch.physical = address & kPhysicalMask;
  if (mode.translates_fetches) {
    physical = page != nullptr ? page->translate(address) : address % kPageBytes;
    if (!is_canonical(address)) result.cause = isa::kFetchAccessFault;
  }
  result.in_dram = is_dram(physical);
  result.in_sram = physical - VP_SRAM_BASE < VP_SRAM_SIZE;
  if (result.missed) return result;
  if (mode.translates_fetches && mode.privilege == (page->has(Page::kUser) ? isa::kSupervisor : isa::kUser)) {
    result.cause = isa::kFetchPageFault;
  } else if (!Mmu::may_fetch(data, physical)) {
    result.cause = isa::kFetchAccessFault;
  }
  return result;
}

bool page_allows(const Mode& mode, const Page& page, bool is_store) {
  if (is_store && !page.has(Page::kWrite | Page::kDirty)) return false;
  if (page.has(Page::kUser)) return mode.data_privilege != isa::kSupervisor || mode.user_pages_allowed;
  return mode.data_privilege != isa::kUser;
}

std::uint8_t check_pmp(Datapath& data, Access& access, bool is_store) {
  if (data.csrs.pmp().allows(access.physical, is_store ? Pmp::kWrite : Pmp::kRead, data.csrs.mode().data_privilege))
    return Slot::kNoTrap;
  access.tval = access.physical;
  return is_store ? isa::kStoreAccessFault : isa::kLoadAccessFault;
}

struct DataCheck {
  bool operator==(const DataCheck&) const = default;

  bool hit = true;
  std::uint8_t cause = Slot::kNoTrap;
  bool malformed = false;
  bool reaches_pmp = false;
};

DataCheck check_access(Datapath& data, Access& access, unsigned bytes, bool is_store) {
  const Mode& mode = data.csrs.mode();
  const Address address = access.address;
  const Page* page = data.walk.data_page = data.data_tlb.look_up(address, data.csrs.asid());
  const bool hit = !mode.translates_data || page != nullptr;
  access.physical = mode.translates_data && hit ? page->translate(address) : address & kPhysicalMask;

  const auto fail = [&](isa::Cause of_load, isa::Cause of_store, bool malformed) {
    access.tval = address;
    return DataCheck{.hit = hit, .cause = is_store ? of_store : of_load, .malformed = malformed};
  };
  if (mode.translates_data && !is_canonical(address)) return fail(isa::kLoadAccessFault, isa::kStoreAccessFault, true);
  if ((address & (bytes - 1)) != 0) return fail(isa::kMisalignedLoad, isa::kMisalignedStore, true);
  if (!hit) return {.hit = false};
  if (mode.translates_data && !page_allows(mode, *page, is_store))
    return fail(isa::kLoadPageFault, isa::kStorePageFault, false);
  return {.cause = mode.protects_data ? check_pmp(data, access, is_store) : Slot::kNoTrap, .reaches_pmp = true};
}

// Upstream merges a large page's offset into the wrong bits, and by the size of the last cycle's page. A load from DRAM
// that follows one to a large page therefore often waits as one from a device would.
Address early_address(const Datapath& data, Address address, Address previous) {
  const Datapath::Walk& walk = data.walk;
  const bool same_page = (previous ^ address) >> Page::kSmallBits == 0;
  const Page* last = same_page ? walk.data_page : data.data_tlb.peek(previous, data.csrs.asid());
  if (data.now == walk.filled && last == data.data_tlb.peek(walk.address, walk.asid)) last = nullptr;
  const Address merged = last != nullptr ? last->offset_mask() >> Page::kSmallBits << 2 * Page::kSmallBits : 0;
  return (walk.data_page->base() & ~merged) | (address << Page::kSmallBits & merged);
}

void descend(Datapath::Walk& walk, Address table) {
  walk.level_bits -= Page::kLevelBits;
  walk.pointer = table + (walk.address >> walk.level_bits) % (1U << Page::kLevelBits) * kBeatBytes;
}

void begin_walk(Datapath& data, Address address) {
  data.walk.address = address;
  data.walk.asid = data.csrs.asid();
  data.walk.global = 0;
  data.walk.level_bits = Page::kVirtualBits;
  descend(data.walk, data.csrs.root_table());
}

Page walked_page(const Datapath::Walk& walk) {
  return {walk.entry | walk.global, static_cast<unsigned>(walk.level_bits)};
}

enum class Entry : std::uint8_t { kRefused, kInvalid, kTable, kLeaf };

Entry judge_entry(Datapath& data, bool for_fetch, bool is_store) {
  Datapath::Walk& walk = data.walk;
  const Page page = walked_page(walk);
  walk.global = page.entry & Page::kGlobal;
  if (!data.csrs.pmp().allows(walk.pointer, Pmp::kRead, isa::kSupervisor)) return Entry::kRefused;
  if (!page.has(Page::kValid) || (page.has(Page::kWrite) && !page.has(Page::kRead))) return Entry::kInvalid;
  if (!page.has(Page::kRead) && !page.has(Page::kExecute)) {
    if (walk.level_bits == Page::kSmallBits) return Entry::kInvalid;
    descend(walk, page.base());
    return Entry::kTable;
  }
  if (!page.has(Page::kAccessed) || (page.base() & page.offset_mask()) != 0) return Entry::kInvalid;
  const bool usable = for_fetch ? page.has(Page::kExecute)
                                : (!is_store || page.has(Page::kWrite | Page::kDirty)) &&
                                      (page.has(Page::kRead) || data.csrs.mode().executable_is_readable);
  return usable ? Entry::kLeaf : Entry::kInvalid;
}

}  // namespace

Mmu::FetchTranslation Mmu::translate_fetch(CycleState& cycle, Address address) {
  const FetchCheck found = cycle.data([address](Datapath& data) { return check_fetch(data, address); });
  FetchTranslation result{.cacheable = found.in_dram, .cause = found.cause};
  if (found.missed) {
    missed_fetch_ = address;
    active_ = true;
    result.valid = state_ >= State::kPageFault && for_fetch_;
    result.cause = state_ == State::kPageFault ? isa::kFetchPageFault : isa::kFetchAccessFault;
  }
  if (!found.in_dram && !found.in_sram && state_ != State::kPageFault) result.cause = isa::kFetchAccessFault;
  return result;
}

void Mmu::open_fetches(Datapath& data, Address address) {
  Datapath::Fetch& fetch = data.fetch;
  fetch.open_offset = fetch.physical - address;
  // Even with translation off, a lookup counts as a use of an entry that happens to match.
  if (!data.csrs.mode().protects_fetches && data.instruction_tlb.empty()) {
    fetch.open_base = VP_DRAM_BASE - fetch.open_offset;
    fetch.open_bytes = VP_DRAM_SIZE;
    return;
  }
  const auto is_uniform = [&](Address bytes) { return data.csrs.pmp().is_uniform(fetch.physical & -bytes, bytes); };
  fetch.open_bytes = is_uniform(kPageBytes) ? kPageBytes : is_uniform(kL1LineBytes) ? kL1LineBytes : 0;
  fetch.open_base = address & -fetch.open_bytes;
}

void Mmu::check_data(CycleState& cycle, std::uint8_t bytes) {
  const DataCheck found =
      cycle.data([age = cycle.age_of(data_.access), bytes, is_store = data_.is_store](Datapath& data) {
        return check_access(data, data.accesses[age], bytes, is_store);
      });
  data_.hit = found.hit;
  data_.cause = found.cause;
  data_.malformed = found.malformed;
  data_.reaches_pmp = found.reaches_pmp;
  active_ |= !data_.hit;
  if (data_.faults()) cycle.moved();
}

void Mmu::protect_data(CycleState& cycle) {
  if (!data_.requested() || !data_.reaches_pmp) return;
  data_.cause = cycle.data([age = cycle.age_of(data_.access), is_store = data_.is_store](Datapath& data) {
    return check_pmp(data, data.accesses[age], is_store);
  });
  if (data_.faults()) cycle.moved();
}

bool Mmu::is_device_untranslated(CycleState& cycle) const {
  return cycle.data([age = cycle.age_of(data_.access)](Datapath& data) {
    return !is_dram(data.accesses[age].address & kPhysicalMask);
  });
}

bool Mmu::translates_to_device(CycleState& cycle, AccessId previous) const {
  const bool follows = previous != kNoAccess;
  return cycle.data(
      [age = cycle.age_of(data_.access), follows, earlier = follows ? cycle.age_of(previous) : Age{0}](Datapath& data) {
        return !is_dram(early_address(data, data.accesses[age].address, follows ? data.accesses[earlier].address : 0));
      });
}

void Mmu::find_fault(CycleState& cycle, DataTranslation& last, AccessId current) const {
  if (last.faults()) {
    return cycle.data(
        [age = cycle.age_of(last.access)](Datapath& data) { data.fault_value = data.accesses[age].tval; });
  }
  if (for_fetch_ || !cycle.mode.translates_data || (last.requested() && last.hit)) return;
  if (state_ == State::kPageFault) {
    last.cause = last.is_store ? isa::kStorePageFault : isa::kLoadPageFault;
    return cycle.data([](Datapath& data) { data.fault_value = data.walk.address; });
  }
  last.cause = last.is_store ? isa::kStoreAccessFault : isa::kLoadAccessFault;
  if (current == kNoAccess) return cycle.data([](Datapath& data) { data.fault_value = 0; });
  cycle.data([age = cycle.age_of(current)](Datapath& data) { data.fault_value = data.accesses[age].address; });
}

void Mmu::drive_walker(CycleState& cycle, DataCache& cache) {
  last_reply_ = reply_;
  if (last_reply_.data_valid) cycle.data([](Datapath& data) { data.walk.entry = data.walk.next_entry; });
  const PortRequest request{.valid = state_ == State::kRequest, .tag_valid = last_reply_.granted, .bytes = kBeatBytes};
  reply_ = cache.step<kWalkerPort>(cycle, request);
  if (request.valid && reply_.granted) cycle.signal(VP_EVU_WALK_READ);
  if (!reply_.data_valid) return;
  cycle.data([](Datapath& data) { std::memcpy(&data.walk.next_entry, data.readers[kWalkerPort].bytes, kBeatBytes); });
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
  for_fetch_ = missed_fetch_ != kNever && !data_.requested();
  if (!for_fetch_ && (!data_.requested() || data_.hit)) return;
  cycle.signal(for_fetch_ ? VP_EVU_ITLB_MISS : VP_EVU_DTLB_MISS);
  cycle.signal(VP_EVU_WALK);
  if (for_fetch_) {
    cycle.data([address = missed_fetch_](Datapath& data) { begin_walk(data, address); });
  } else {
    cycle.data([age = cycle.age_of(data_.access)](Datapath& data) { begin_walk(data, data.accesses[age].address); });
  }
  state_ = State::kRequest;
}

Mmu::State Mmu::take_entry(CycleState& cycle) {
  const Entry entry = cycle.data([for_fetch = for_fetch_, is_store = data_.is_store](Datapath& data) {
    return judge_entry(data, for_fetch, is_store);
  });
  if (entry == Entry::kTable) return State::kRequest;
  if (entry != Entry::kLeaf) return entry == Entry::kRefused ? State::kAccessFault : State::kPageFault;
  const unsigned level = cycle.outside([for_fetch = for_fetch_](Datapath& data) {
    Datapath::Walk& walk = data.walk;
    (for_fetch ? data.instruction_tlb : data.data_tlb).fill(walk.address, walk.asid, walked_page(walk));
    if (!for_fetch) walk.filled = data.now + 1;
    return (walk.level_bits - Page::kSmallBits) / Page::kLevelBits;
  });
  has_data_pages_ |= !for_fetch_;
  cycle.signal(VP_EVU_WALK_4K + level);
  return State::kIdle;
}

void Mmu::flush_tlbs(CycleState& cycle) {
  has_data_pages_ = cycle.outside([](Datapath& data) {
    const auto asid = static_cast<std::uint16_t>(data.committing.b);
    data.instruction_tlb.flush(data.committing.a, asid);
    data.data_tlb.flush(data.committing.a, asid);
    return !data.data_tlb.empty();
  });
}

}  // namespace vp::cva6
