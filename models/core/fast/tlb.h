#pragma once

#include <array>
#include <cstdint>

#include "models/bus/cycle.h"
#include "models/core/replay/journal.h"

namespace vp::cva6 {

/// An entry of an Sv39 page table, and the level at which it was found.
struct Page {
  enum Flag : std::uint64_t {
    kValid = 1,
    kRead = 2,
    kWrite = 4,
    kExecute = 8,
    kUser = 16,
    kGlobal = 32,
    kAccessed = 64,
    kDirty = 128
  };
  static constexpr unsigned kSmallBits = 12;
  static constexpr unsigned kLevelBits = 9;
  static constexpr unsigned kVirtualBits = 39;

  bool has(std::uint64_t flags) const { return (entry & flags) == flags; }
  Address base() const { return entry >> 10 << 20 >> 8; }
  Address offset_mask() const { return (Address{1} << bits) - 1; }
  Address translate(Address address) const { return (base() & ~offset_mask()) | (address & offset_mask()); }

  std::uint64_t entry = 0;
  /// Of its size: 12, 21 or 30.
  unsigned bits = kSmallBits;
};

/// Fully associative, with tree pseudo-LRU (tlb).
class Tlb {
 public:
  Tlb(unsigned entries, replay::Journal& journal) : size_(entries), journal_(journal) {}

  bool empty() const { return valid_ == 0; }
  /// Null for a miss. A hit counts as a use.
  const Page* look_up(Address address, std::uint16_t asid) {
    const std::uint64_t key = address % (1ULL << Page::kVirtualBits) >> Page::kSmallBits << 16 | asid;
    return key == use_.last_key ? use_.last_page : use(key, address, asid);
  }
  /// The same, but no use.
  const Page* peek(Address address, std::uint16_t asid) const;
  void fill(Address address, std::uint16_t asid, const Page& page);
  /// With the operands of `sfence.vma`. Upstream takes a value of 0 for "all".
  void flush(Address address, std::uint16_t asid);

 private:
  static constexpr unsigned kMostEntries = 64;
  struct Entry {
    bool covers(Address other) const {
      return (address ^ other) << (64 - Page::kVirtualBits) >> (64 - Page::kVirtualBits + page.bits) == 0;
    }
    bool matches(Address other, std::uint16_t space) const {
      return covers(other) && (asid == space || page.has(Page::kGlobal));
    }
    Address address = 0;
    std::uint16_t asid = 0;
    Page page;
  };

  /// All that a lookup changes.
  struct Use {
    /// Bit n is node n, from 1 at the root. It points to the half that was not used last.
    std::uint64_t tree = 0;
    /// The last lookup, which to repeat changes nothing.
    std::uint64_t last_key = kNever;
    const Page* last_page = nullptr;
  };
  /// What a lookup finds, and the bits of the tree that it keeps and sets. They save the search, and are no state.
  struct Hint {
    std::uint64_t key = kNever;
    const Page* page = nullptr;
    std::uint64_t kept = 0;
    std::uint64_t set = 0;
  };

  const Page* use(std::uint64_t key, Address address, std::uint16_t asid);
  Hint search(std::uint64_t key, Address address, std::uint16_t asid) const;
  void forget_lookups();

  unsigned size_;
  replay::Journal& journal_;
  std::uint64_t valid_ = 0;
  Use use_;
  std::array<Hint, 16> hints_;
  std::array<Entry, kMostEntries> entries_;
};

}  // namespace vp::cva6
