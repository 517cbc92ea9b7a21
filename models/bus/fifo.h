#pragma once

#include <array>
#include <cstddef>

#include "models/bus/check.h"
#include "models/bus/cycle.h"

namespace vp {

/// A queue of fixed capacity, which never allocates.
template <typename T, std::size_t Capacity>
class Fifo {
 public:
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }
  std::size_t size() const { return size_; }

  T& operator[](std::size_t age) { return items_[(head_ + age) % Capacity]; }
  const T& operator[](std::size_t age) const { return items_[(head_ + age) % Capacity]; }
  T& front() { return items_[head_]; }
  const T& front() const { return items_[head_]; }

  void push(const T& item) {
    check(!full(), "queue overflow");
    (*this)[size_++] = item;
  }

  T pop() {
    check(!empty(), "queue underflow");
    T item = items_[head_];
    head_ = (head_ + 1) % Capacity;
    --size_;
    return item;
  }

 private:
  unsigned head_ = 0;
  unsigned size_ = 0;
  std::array<T, Capacity> items_{};
};

/// A queue whose items leave in order, each no earlier than its stamp: a register stage or a delay line.
template <typename T, std::size_t Capacity>
class TimedFifo {
 public:
  bool empty() const { return entries_.empty(); }
  bool full() const { return entries_.full(); }
  std::size_t size() const { return entries_.size(); }

  /// When the oldest item may leave; kNever if there is none.
  Cycle due() const { return due_; }
  bool ready(Cycle now) const { return due_ <= now; }
  T& front() { return entries_.front().item; }
  const T& front() const { return entries_.front().item; }
  const T& operator[](std::size_t age) const { return entries_[age].item; }

  void push(const T& item, Cycle due) {
    if (entries_.empty()) due_ = due;
    entries_.push({item, due});
  }

  T pop() {
    T item = entries_.pop().item;
    due_ = entries_.empty() ? kNever : entries_.front().due;
    return item;
  }

 private:
  struct Entry {
    T item;
    Cycle due;
  };
  Cycle due_ = kNever;
  Fifo<Entry, Capacity> entries_;
};

}  // namespace vp
