#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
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
  std::uint64_t bytes = 0;
  std::uint64_t value = 0;
};

struct Trap {
  Address pc = 0;
  /// As in mcause.
  std::uint64_t cause = 0;
  std::uint64_t tval = 0;

  bool is_interrupt() const { return cause >> 63 != 0; }
};

/// What a core has committed last, which it keeps whether or not anybody is told.
struct CoreHistory {
  /// More than a store buffer and a miss can hold.
  static constexpr std::uint64_t kStores = 16;

  /// Stores are numbered from 0.
  const Store& store(std::uint64_t number) const { return stores[number % kStores]; }
  void add(const Store& store) { stores[store_count++ % kStores] = store; }

  RecentInstructions commits;
  std::uint64_t store_count = 0;
  std::array<Store, kStores> stores{};
};

/// What observers need of their core.
class ObservedCore {
 public:
  virtual ~ObservedCore() = default;
  virtual const CoreHistory& history() const = 0;
  /// An observer is about to want other things.
  virtual void before_change_of_interest() {}
};

/// Values from `first` to `first` + `span`, which may wrap.
struct ValueRange {
  bool operator==(const ValueRange&) const = default;
  bool contains(std::uint64_t value) const { return value - first <= span; }

  std::uint64_t first = 0;
  std::uint64_t span = ~std::uint64_t{0};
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
  // For an observer of one core. A fast core can run ahead of the clock only while it tells of nothing, so it leaves
  // out the commits and stores that no observer wants. What one wants, all are told.

  void want_commits(bool wanted);
  /// Before it is added: of the stores to DRAM, it needs only those to these addresses. Without this call, an
  /// observer also gets every commit that writes sp.
  void want_only_stores_to(std::span<const Address> addresses = {}) {
    wants_all_stores_ = false;
    watched_.assign(addresses.begin(), addresses.end());
  }
  /// For one observer, once it has been added. It wants the commits that write sp, but for those that make it from sp
  /// and leave it in this range.
  void want_stack_pointer_outside(const ValueRange& range);
  /// Once it has been added.
  const CoreHistory& history() const;
  const RecentInstructions& recent_commits() const { return history().commits; }

 private:
  friend class CoreObservers;
  CoreObservers* list_ = nullptr;
  bool wants_commits_ = true;
  bool wants_all_stores_ = true;
  std::vector<Address> watched_;
};

/// The observers of one core.
class CoreObservers {
 public:
  explicit CoreObservers(ObservedCore& core) : core_(core) {}
  void add(CoreObserver& observer);

  bool want_commits() const { return wanting_commits_ != 0; }
  bool want_store(Address address) const {
    if (address - VP_DRAM_BASE >= VP_DRAM_SIZE) return true;
    return suspects_[bucket_of(address)] &&
           (wants_all_stores_ || std::ranges::find(watched_, address) != watched_.end());
  }
  bool want_stack_pointer(std::uint64_t value) const { return wants_all_stores_ || !quiet_stack_.contains(value); }

  template <typename Method, typename... Arguments>
  void tell(Method method, const Arguments&... arguments) const {
    for (CoreObserver* observer : all_) (observer->*method)(arguments...);
  }

 private:
  friend class CoreObserver;
  static constexpr std::size_t kBuckets = 256;
  static std::size_t bucket_of(Address address) { return address / 8 % kBuckets; }

  ObservedCore& core_;
  std::vector<CoreObserver*> all_;
  int wanting_commits_ = 0;
  ValueRange quiet_stack_;
  bool wants_all_stores_ = false;
  std::vector<Address> watched_;
  /// Where a store may be wanted, which saves most of them the search.
  std::array<bool, kBuckets> suspects_{};
};

}  // namespace vp
