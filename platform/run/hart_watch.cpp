#include "platform/run/hart_watch.h"

#include <algorithm>

namespace vp {
namespace {

/// A handler may well retry an instruction, or leave without returning, but not this often in a row.
constexpr unsigned kMaxRepeats = 1000;
constexpr Address kLongestInstruction = 4;

}  // namespace

void HartWatch::on_commit(const Commit& commit, Cycle now) {
  if (exit_code_) return;  // The second commit port may retire one more.
  ++instructions_;
  last_commit_ = now;
  last_pc_ = commit.pc;
  // The hart got past the instruction that trapped.
  if (last_trap_ && commit.pc - last_trap_->pc <= kLongestInstruction) last_trap_.reset();
}

void HartWatch::on_store(const Store& store, Cycle now) {
  stores_[store_count_++ % stores_.size()] = {store, now};
  if ((store.value & 1) != 0 && !exit_code_ && std::ranges::count(plan_.tohost_addresses, store.address) != 0) {
    exit_code_ = store.value >> 1;
    clock_.stop();
  } else if (std::ranges::count(plan_.measure_addresses, store.address) != 0) {
    region_mark_ = store.value != 0;
    clock_.stop();
  }
}

void HartWatch::on_trap(const Trap& trap, Cycle /*now*/) {
  // An interrupt in between, such as a halt, does not break a loop of exceptions.
  if (trap.is_interrupt() && last_trap_ && !last_trap_->is_interrupt()) return;
  const bool repeated = last_trap_ && last_trap_->pc == trap.pc && last_trap_->cause == trap.cause;
  if (!repeated) {
    origin_ = last_trap_;
    repeats_ = 0;
  } else if (!trap.is_interrupt() && !trap_loop_ &&
             (instructions_ == instructions_at_trap_ || ++repeats_ == kMaxRepeats)) {
    trap_loop_ = {trap, origin_};
    clock_.stop();
  }
  last_trap_ = trap;
  instructions_at_trap_ = instructions_;
}

std::optional<HartWatch::RecentStore> HartWatch::recent_store(Address address) const {
  for (std::uint64_t index = store_count_ - std::min(store_count_, stores_.size()); index < store_count_; ++index) {
    if (stores_[index % stores_.size()].store.address == address) return stores_[index % stores_.size()];
  }
  return std::nullopt;
}

}  // namespace vp
