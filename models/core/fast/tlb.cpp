#include "models/core/fast/tlb.h"

#include <bit>

namespace vp::cva6 {

const Page* Tlb::look_up(Address address, std::uint16_t asid) {
  const std::uint64_t key = address % (1ULL << Page::kVirtualBits) >> Page::kSmallBits << 16 | asid;
  if (key == last_key_) return last_page_;
  last_key_ = key;
  last_page_ = nullptr;
  for (std::uint64_t left = valid_; left != 0; left &= left - 1) {
    const unsigned index = std::countr_zero(left);
    const Entry& entry = entries_[index];
    if (!entry.matches(address, asid)) continue;
    last_page_ = &entry.page;
    for (unsigned node = size_ + index; node > 1; node /= 2) {
      tree_ = (tree_ & ~(1ULL << node / 2)) | std::uint64_t{~node & 1} << node / 2;
    }
  }
  return last_page_;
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
  while (node < size_) node = 2 * node + (tree_ >> node & 1);
  entries_[node - size_] = {address, asid, page};
  valid_ |= 1ULL << (node - size_);
  last_key_ = kNever;
}

void Tlb::flush(Address address, std::uint16_t asid) {
  for (unsigned index = 0; index < size_; ++index) {
    const Entry& entry = entries_[index];
    const bool of_space = asid == 0 || (entry.asid == asid && !entry.page.has(Page::kGlobal));
    if (of_space && (address == 0 || entry.covers(address))) valid_ &= ~(1ULL << index);
  }
  last_key_ = kNever;
}

}  // namespace vp::cva6
