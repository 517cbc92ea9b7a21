#pragma once

#include <cstdint>
#include <vector>

#include "models/bus/cycle.h"
#include "models/bus/recent_instructions.h"

namespace vp {

struct Commit {
  Address pc = 0;
  /// As fetched: 16 bits if it is compressed.
  std::uint32_t instruction = 0;
  /// 0 user, 1 supervisor, 3 machine.
  std::uint8_t privilege = 0;
  /// 0 if no register was written. The floating-point registers are 32 to 63, and a single in one is NaN-boxed.
  std::uint8_t rd = 0;
  std::uint64_t rd_value = 0;
  bool is_load = false;
  /// Virtual.
  Address load_address = 0;
};

/// A store at its commit, which may be long before it reaches a cache or the bus; or an atomic that stored its operand.
struct Store {
  Address pc = 0;
  /// Physical.
  Address address = 0;
  unsigned bytes = 0;
  std::uint64_t value = 0;
};

struct Trap {
  Address pc = 0;
  /// As in mcause.
  std::uint64_t cause = 0;
  std::uint64_t tval = 0;

  bool is_interrupt() const { return cause >> 63 != 0; }
};

class CoreObservers;

/// Told what a core does, in program order. An instruction's commit comes before its store or trap return.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  virtual void on_commit(const Commit& /*commit*/, Cycle /*now*/) {}
  virtual void on_store(const Store& /*store*/, Cycle /*now*/) {}
  virtual void on_trap(const Trap& /*trap*/, Cycle /*now*/) {}
  virtual void on_trap_return(Cycle /*now*/) {}
  /// The core has stopped in `wfi`, or runs again.
  virtual void on_wait(bool /*waiting*/, Cycle /*now*/) {}

 protected:
  /// For an observer of one core. Commits are many, so a fast core tells of them only while somebody wants that. The
  /// others are then told too, and all are told of those that write sp.
  void want_commits(bool wanted);
  /// Once it has been added to that core.
  const RecentInstructions& recent_commits() const;

 private:
  friend class CoreObservers;
  CoreObservers* list_ = nullptr;
  bool wants_commits_ = true;
};

/// The observers of one core.
class CoreObservers {
 public:
  void add(CoreObserver& observer) {
    all_.push_back(&observer);
    observer.list_ = this;
    wanting_commits_ += observer.wants_commits_ ? 1 : 0;
  }

  /// For each commit. Returns whether to tell of it.
  bool count_commit(Address pc, Cycle now, std::uint32_t instruction) {
    recent_.add({pc, now, instruction});
    return wanting_commits_ != 0;
  }

  template <typename Method, typename... Arguments>
  void tell(Method method, const Arguments&... arguments) const {
    for (CoreObserver* observer : all_) (observer->*method)(arguments...);
  }

 private:
  friend class CoreObserver;
  RecentInstructions recent_;
  int wanting_commits_ = 0;
  std::vector<CoreObserver*> all_;
};

inline void CoreObserver::want_commits(bool wanted) {
  if (list_ != nullptr) list_->wanting_commits_ += static_cast<int>(wanted) - static_cast<int>(wants_commits_);
  wants_commits_ = wanted;
}

inline const RecentInstructions& CoreObserver::recent_commits() const { return list_->recent_; }

}  // namespace vp
