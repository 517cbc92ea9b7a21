#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "models/bus/clock.h"
#include "models/bus/transaction.h"

namespace vp {

/// The coherence unit's question to a data cache, for one line.
struct Snoop {
  bool invalidates() const { return kind != Coherence::kReadShared; }

  Address line = 0;
  Coherence kind = Coherence::kReadShared;
};

/// An instruction fill's look into the data caches, which takes no time and changes nothing.
struct Glance {
  Address line = kNever;
  /// The line, if it was found newer than the LLC's.
  std::optional<L1Line> dirty{};
};

/// What stands behind a SnoopPort. The defaults are those of a manager that keeps no lines.
class SnoopedCache {
 public:
  virtual ~SnoopedCache() = default;
  /// It lacks the line, and has nothing to do in `cycle` unless an input wakes it.
  virtual bool sleeps_without(Address /*line*/, Cycle /*cycle*/) const { return true; }
  /// False if the line is sure to be neither dirty nor being written back at the start of the next cycle.
  virtual bool may_have_dirty(Address /*line*/) const { return false; }
  /// Copies what it holds over the data of a debug read.
  virtual void overlay(Payload& /*read*/) const {}
};

/// The link from the coherence unit to one data cache. A snoop waits until the cache answers it, which an idle cache
/// does in the cycle after it first sees it. Most caches sleep and lack the line, and the port then answers for them.
class SnoopPort {
 public:
  /// From a snoop until an idle cache's answer is visible.
  static constexpr Cycle kLeastCycles = 3;
  static constexpr Cycle kMostNotice = 32;

  struct Answer {
    bool hit = false;
    bool dirty = false;
    L1Line data{};
  };

  explicit SnoopPort(Block& owner, const SnoopedCache& cache = kNoCache) : owner_(owner), cache_(cache) {}

  // The coherence unit's side.

  void connect(Block& unit) { unit_ = &unit; }
  /// Sends it in cycle `at`, which is this one or up to kMostNotice later. The unit must look for the answer
  /// kLeastCycles after that, and a later one wakes it.
  void send(const Snoop& snoop, Cycle at) {
    snoop_ = snoop;
    visible_ = at + 1;
    answer_.hit = answer_.dirty = false;
    answered_ = at + kLeastCycles;
    if (!cache_.sleeps_without(snoop.line, visible_)) leave_to_cache();
  }
  const Answer* answer(Cycle now) const { return answered_ <= now ? &answer_ : nullptr; }
  /// At most one in a cycle. The cache fills it in during the next, so the order of ticks does not matter.
  void show(Glance& glance, Cycle now) {
    if (!cache_.may_have_dirty(glance.line)) return;
    glances_[(now + 1) % 2] = &glance;
    owner_.wake(now + 1);
  }
  void overlay(Payload& read) const { cache_.overlay(read); }

  /// For a waveform: the last snoop, and the cycles from which it and its answer are visible.
  const Snoop& last() const { return snoop_; }
  Cycle visible() const { return visible_; }
  Cycle answered() const { return answered_; }

  // The cache's side.

  /// A snoop that the port has not answered shows for the first time.
  bool arrives(Cycle now) const { return now == visible_ && answered_ == kNever; }
  /// When the next snoop will show, if that is known.
  Cycle coming(Cycle now) const { return visible_ > now ? visible_ : kNever; }
  /// Call it in each tick. `awake`: the cache has other work in this cycle. Returns the snoop that it must serve.
  const Snoop* poll(Cycle now, bool awake) {
    if (now > visible_ || now == 0) return answered_ == kNever ? &snoop_ : nullptr;
    if (now < visible_) {
      if (awake || answered_ == kNever) leave_to_cache();
      return nullptr;
    }
    const bool sleeps = !awake && cache_.sleeps_without(snoop_.line, now);
    answered_ = sleeps ? now - 1 + kLeastCycles : kNever;
    return sleeps ? nullptr : &snoop_;
  }
  /// Call it in each tick. One that is not null asks for the line as it is at the start of this cycle.
  Glance* take_glance(Cycle now) {
    return glances_[now % 2] != nullptr ? std::exchange(glances_[now % 2], nullptr) : nullptr;
  }
  /// `line` is null if the cache does not have it.
  void give_answer(const void* line, bool dirty, Cycle now) {
    if (line != nullptr) std::memcpy(answer_.data.data(), line, kL1LineBytes);
    answer_.hit = line != nullptr;
    answer_.dirty = dirty;
    answered_ = now + 1;
    unit_->wake(answered_);
  }

 private:
  static inline const SnoopedCache kNoCache{};

  void leave_to_cache() {
    answered_ = kNever;
    owner_.wake(visible_);
  }

  Block& owner_;
  const SnoopedCache& cache_;
  Block* unit_ = nullptr;
  Snoop snoop_;
  Cycle visible_ = 0;
  /// When the answer is visible.
  Cycle answered_ = 0;
  Answer answer_;
  /// For an even cycle, and for an odd one.
  std::array<Glance*, 2> glances_{};
};

}  // namespace vp
