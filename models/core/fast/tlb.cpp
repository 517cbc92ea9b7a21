#include "models/core/fast/tlb.h"

#include <bit>

namespace vp::cva6 {

const Page* Tlb::use(std::uint64_t key, Address address, std::uint16_t asid) {
  Hint& hint = hints_[(address >> Page::kSmallBits) % hints_.size()];
  if (hint.key != key) hint = search(key, address, asid);
  journal_.edit(use_) = {(use_.tree & hint.kept) | hint.set, key, hint.page};
  return hint.page;
}

Tlb::Hint Tlb::search(std::uint64_t key, Address address, std::uint16_t asid) const {
  Hint hint{.key = key, .kept = ~0ULL};
  for (std::uint64_t left = valid_; left != 0; left &= left - 1) {
    const unsigned index = std::countr_zero(left);
    const Entry& entry = entries_[index];
    if (!entry.matches(address, asid)) continue;
    hint.page = &entry.page;
    for (unsigned node = size_ + index; node > 1; node /= 2) {
      hint.kept &= ~(1ULL << node / 2);
      hint.set = (hint.set & ~(1ULL << node / 2)) | std::uint64_t{~node & 1} << node / 2;
    }
  }
  return hint;
}

void Tlb::forget_lookups() {
  use_.last_key = kNever;
  for (Hint& hint : hints_) hint.key = kNever;
}

const Page* Tlb::peek(Address address, std::uint16_t asid) const {
  for (std::uint64_t left = valid_; left != 0;) {
    const unsigned index = std::bit_width(left) - 1;
    if (entries_[index].matches(address, asid)) return &entries_[index].page;
    left &= ~(1ULL << index);
  }
  return nullptr;
}

void Tlb::fill(Address address, std::uint16_t asid, const Page& page) {
  unsigned node = 1;
  while (node < size_) node = 2 * node + (use_.tree >> node & 1);
  entries_[node - size_] = {address, asid, page};
  valid_ |= 1ULL << (node - size_);
  forget_lookups();
}

void Tlb::flush(Address address, std::uint16_t asid) {
  for (unsigned index = 0; index < size_; ++index) {
    const Entry& entry = entries_[index];
    const bool of_space = asid == 0 || (entry.asid == asid && !entry.page.has(Page::kGlobal));
    if (of_space && (address == 0 || entry.covers(address))) valid_ &= ~(1ULL << index);
  }
  forget_lookups();
}

}  // namespace vp::cva6
