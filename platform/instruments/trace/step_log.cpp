#include "platform/instruments/trace/step_log.h"

namespace vp {

void HartSteps::on_commit(const Commit& commit, Cycle now) {
  commit_kept_ = !ended_ && add({.cycle = now,
                                 .pc = commit.pc,
                                 .privilege = commit.privilege,
                                 .length = static_cast<std::uint8_t>((commit.instruction & 3) == 3 ? 4 : 2),
                                 .rd = commit.rd,
                                 .instruction = commit.instruction,
                                 .result = commit.rd_value,
                                 .address = commit.is_load ? commit.load_address : 0});
  ended_ = now >= end_;
  if (ended_) want_commits(false);
}

void HartSteps::on_store(const Store& store, Cycle /*now*/) {
  if (!commit_kept_ || ended_) return;
  newest().address = store.address;
  newest().stored = store.value;
}

void HartSteps::on_trap(const Trap& trap, Cycle now) {
  if (ended_) return;
  add({.cycle = now, .pc = trap.pc, .kind = Step::Kind::kTrap, .result = trap.cause, .address = trap.tval});
}

void HartSteps::on_wait(bool waiting, Cycle now) {
  if (!ended_) add({.cycle = now, .kind = waiting ? Step::Kind::kSleep : Step::Kind::kWake});
}

void PeSteps::on_commit(const PeCommit& commit, Cycle now) {
  if (ended_) return;
  ended_ = now >= end_;
  add({.cycle = now,
       .pc = commit.pc,
       .kind = commit.trap ? Step::Kind::kTrap : Step::Kind::kInstruction,
       .privilege = commit.privilege,
       .length = static_cast<std::uint8_t>(commit.compressed ? 2 : 4),
       .rd = commit.rd,
       .instruction = commit.instruction,
       .result = commit.trap ? commit.trap->cause : commit.rd_value,
       .address = commit.trap ? commit.trap->tval : commit.memory_address,
       .stored = commit.store_data});
}

}  // namespace vp
