#include "platform/sim/hart_watch.h"

#include <algorithm>

#include "models/bus/archive.h"
#include "models/core/tile.h"
#include "models/isa/encoding.h"
#include "platform/guest/trap_text.h"

namespace vp {

void HartWatch::on_commit(const Commit& commit, Cycle /*now*/) {
  if (frozen_) return;
  if (stack_.overflows_at(commit)) clock_.stop();
  if (commit.rd == isa::kSp) want_stack_pointer_outside(stack_.quiet_range());
  traps_.on_commit();
  update_interest();
  pass_landmarks(commit.pc);
  registers_[commit.rd] = commit.rd_value;
}

void HartWatch::pass_landmarks(Address pc) {
  if (pc == entry_) {
    entry_.reset();
    entered_ = true;
    clock_.stop();
  }
  if (pc == roi_symbols_.begin && !measured_call_) {
    if (!roi_symbols_.end) measured_call_ = {registers_[isa::kRa], registers_[isa::kSp]};
    mark_region(true);
  } else if (pc == roi_symbols_.end || measured_call_ == std::pair(pc, registers_[isa::kSp])) {
    measured_call_.reset();
    mark_region(false);
  }
  if (pc == roi_symbols_.exit) exit(roi_symbols_.exit_has_code ? static_cast<std::uint32_t>(registers_[isa::kA0]) : 0);
}

void HartWatch::mark_region(bool begins) {
  region_mark_ = begins;
  clock_.stop();
}

void HartWatch::exit(std::uint64_t code) {
  exit_code_ = code;
  freeze();  // The second commit port may retire one more.
  clock_.stop();
}

void HartWatch::on_store(const Store& store, Cycle /*now*/) {
  if (frozen_) return;
  if (std::ranges::count(plan_.measure_addresses, store.address) != 0) mark_region(store.value != 0);
  if (std::ranges::count(plan_.tohost_addresses, store.address) == 0) return;
  if (is_exit_request(store.value)) {
    exit(store.value >> 1);
  } else if (store.value != 0 && !is_host_request(store.value)) {
    ignored_tohost_ = store.value;
  }
}

void HartWatch::on_trap(const Trap& trap, Cycle now) {
  last_turn_ = now;
  if (frozen_) return;
  if (trap.is_interrupt()) before_interrupt_ = commits();
  if (!fpu_trap_ && needs_fpu(trap.cause, trap.tval)) fpu_trap_ = trap;
  // An instruction under a uprobe is executed elsewhere.
  if (trap.cause == isa::kBreakpoint && plan_.config.boots_linux()) pass_landmarks(trap.pc);
  traps_.on_trap(trap, instructions());
  update_interest();
  if (traps_.loop()) clock_.stop();
}

void HartWatch::on_wait(bool waiting, Cycle now) {
  if (!waiting) longest_wait_ = std::max(longest_wait_, now - last_turn_);
  waiting_ = waiting;
  last_turn_ = now;
}

std::optional<Store> HartWatch::recent_store(Address address) const {
  constexpr std::uint64_t kOnTheirWay = 6;  // The store buffer's depth, and those on the bus.
  const CoreHistory& history = counted();
  for (std::uint64_t age = std::min(history.store_count, kOnTheirWay); age != 0; --age) {
    if (const Store& store = history.store(history.store_count - age); store.address == address) return store;
  }
  return std::nullopt;
}

void HartWatch::serialize(Archive& archive, const Tile& tile) {
  archive(entry_, measured_call_);
  if (!archive.restores()) return;
  for (const unsigned number : {isa::kRa, isa::kSp, isa::kA0}) registers_[number] = tile.read_register(number);
  stack_.resume_at(registers_[isa::kSp]);
  want_stack_pointer_outside(stack_.quiet_range());
  update_interest();
}

}  // namespace vp
