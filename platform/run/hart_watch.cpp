#include "platform/run/hart_watch.h"

#include <algorithm>

namespace vp {

void HartWatch::on_commit(const Commit& commit, Cycle now) {
  if (frozen_) return;
  ++instructions_;
  last_commit_ = now;
  last_pc_ = commit.pc;
  traps_.on_commit(commit);
}

void HartWatch::on_store(const Store& store, Cycle /*now*/) {
  if (frozen_) return;
  stores_[store_count_++ % stores_.size()] = store;
  if (std::ranges::count(plan_.measure_addresses, store.address) != 0) {
    region_mark_ = store.value != 0;
    clock_.stop();
  }
  if (std::ranges::count(plan_.tohost_addresses, store.address) == 0) return;
  if ((store.value & 1) == 0) {
    ignored_tohost_ = store.value;
  } else {
    exit_code_ = store.value >> 1;
    freeze();  // The second commit port may retire one more.
    clock_.stop();
  }
}

void HartWatch::on_trap(const Trap& trap, Cycle /*now*/) {
  if (frozen_) return;
  traps_.on_trap(trap);
  if (traps_.loop()) clock_.stop();
}

std::optional<Store> HartWatch::recent_store(Address address) const {
  for (std::uint64_t index = store_count_ - std::min(store_count_, stores_.size()); index < store_count_; ++index) {
    if (stores_[index % stores_.size()].address == address) return stores_[index % stores_.size()];
  }
  return std::nullopt;
}

}  // namespace vp
