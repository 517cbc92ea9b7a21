#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace vp::replay {

/// An undo log, for data that is too large to copy at a checkpoint.
class Journal {
 public:
  static constexpr std::size_t kItemBytes = 24;

  /// Call it before each change.
  template <typename Item>
  Item& edit(Item& item) {
    static_assert(sizeof item == kItemBytes && std::has_unique_object_representations_v<Item>);
    if (next_ == end_) [[unlikely]] {
      grow();
    }
    Entry& entry = *next_++;
    entry.item = &item;
    std::memcpy(entry.before.data(), &item, kItemBytes);
    return item;
  }

  void clear() { next_ = entries_.data(); }
  void undo() {
    while (next_ != entries_.data()) {
      --next_;
      std::memcpy(next_->item, next_->before.data(), kItemBytes);
    }
  }

  /// The place and the present bytes of all that was edited.
  std::string changes() const {
    std::string bytes;
    for (const Entry* entry = entries_.data(); entry != next_; ++entry) {
      bytes.append(reinterpret_cast<const char*>(&entry->item), sizeof entry->item);
      bytes.append(static_cast<const char*>(entry->item), kItemBytes);
    }
    return bytes;
  }

 private:
  struct Entry {
    void* item;
    std::array<std::byte, kItemBytes> before;
  };

  [[gnu::noinline, gnu::cold]] void grow() {
    const std::size_t used = entries_.size();
    entries_.resize(2 * used + 64);
    next_ = &entries_[used];
    end_ = entries_.data() + entries_.size();
  }

  Entry* next_ = nullptr;
  Entry* end_ = nullptr;
  std::vector<Entry> entries_;
};

}  // namespace vp::replay
