#pragma once

#include "models/bus/recent_instructions.h"
#include "models/isa/instruction.h"
#include "models/monitor/pe_status.h"
#include "platform/instruments/diagnosis/counter_stores.h"

namespace vp {

/// Keeps the PE's last instructions, and passes on its stores to counters.
class PeWatch final : public PeObserver {
 public:
  explicit PeWatch(CounterStores& counters) : counters_(counters) {}

  void on_commit(const PeCommit& commit, Cycle now) override {
    if (commit.trap) return;
    commits_.add({commit.pc, now, commit.instruction});
    if (!CounterStores::covers(commit.memory_address)) return;
    const isa::Instruction access = isa::decode(commit.instruction, isa::Isa::kRv32ImcCounters);
    if (access.op != isa::Op::kStore) return;
    counters_.on_store({commit.pc, commit.memory_address, access.bytes, commit.store_data}, std::nullopt, now);
  }

  /// Whole turns are skipped, so the last instructions are the same.
  bool can_miss(const PeLoop& /*loop*/) const override { return true; }

  /// Up to date after Apmu::pe_status().
  const RecentInstructions& commits() const { return commits_; }

 private:
  CounterStores& counters_;
  RecentInstructions commits_;
};

}  // namespace vp
