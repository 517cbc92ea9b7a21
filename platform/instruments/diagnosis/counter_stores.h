#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "models/bus/recent_instructions.h"
#include "models/core/core_observer.h"
#include "models/isa/instruction.h"
#include "models/monitor/pe_status.h"
#include "platform/counters/counter_spec.h"
#include "platform/counters/counter_text.h"
#include "platform/soc/topology.h"

namespace vp {

/// Follows what the PE and the cores store to the counters' registers, by their commits, which name the instruction.
class CounterStores {
 public:
  /// A write of an Event Sel that can never match.
  struct DeadSelector {
    unsigned counter = 0;
    std::uint32_t word = 0;
    /// None for the PE.
    std::optional<unsigned> hart;
    Address pc = 0;
    Cycle cycle = 0;
  };

  explicit CounterStores(Topology topology) : topology_(std::move(topology)) {}

  /// For an address among the counters' registers.
  void on_store(const Store& store, std::optional<unsigned> hart, Cycle now) {
    constexpr unsigned kRepeatBytes = 16;
    constexpr unsigned kSelWord = VP_COUNTER_EVENT_SEL / sizeof(std::uint32_t);
    const auto index = static_cast<unsigned>((store.address - VP_APMU_COUNTER0) / VP_COUNTER_STRIDE);
    Counter& counter = counters_[index];
    // The page's four registers, and room for a store that runs over their end.
    std::array<std::uint32_t, 6> words{};
    words[kSelWord] = counter.event_sel;
    std::memcpy(reinterpret_cast<char*>(words.data()) + store.address % kRepeatBytes, &store.value, store.bytes);
    if (hart) counter.bits_from_cores |= words[0];
    if (words[kSelWord] != counter.event_sel) on_event_sel({index, words[kSelWord], hart, store.pc, now});
  }

  /// The first of each counter, once it is clear that it was no step on the way to another word.
  std::vector<DeadSelector> take_dead_selectors(Cycle now) {
    std::vector<DeadSelector> found;
    for (Counter& counter : counters_) {
      if (!counter.dead || counter.reported || now < counter.dead->cycle + kAssemblyCycles) continue;
      counter.confirmed = counter.reported = true;
      found.push_back(*counter.dead);
    }
    return found;
  }

  /// `place` is that of the store.
  std::string warning_of(const DeadSelector& write, const std::string& place) const {
    return fmt::format("counter {} can never count: {} wrote the Event Sel {:#x} in cycle {} at {}, and {}",
                       write.counter, write.hart ? fmt::format("hart {}", *write.hart) : "the PE", write.word,
                       write.cycle, place, *why_never_matches(write.word, topology_));
  }

  /// All the bits that cores have ever stored to a counter's value.
  std::uint32_t bits_from_cores(unsigned counter) const { return counters_.at(counter).bits_from_cores; }

 private:
  /// Software that sets one field after the other has finished by then.
  static constexpr Cycle kAssemblyCycles = 256;

  struct Counter {
    std::uint32_t event_sel = 0;
    /// Spares a regulator that turns a counter on and off the check.
    std::uint32_t known_to_match = 0;
    std::uint32_t bits_from_cores = 0;
    std::optional<DeadSelector> dead;
    /// `dead` stands, whatever is written next.
    bool confirmed = false;
    bool reported = false;
  };

  void on_event_sel(const DeadSelector& write) {
    Counter& counter = counters_[write.counter];
    counter.event_sel = write.word;
    if (counter.dead && (write.word == 0 || write.cycle >= counter.dead->cycle + kAssemblyCycles)) {
      counter.confirmed = true;
    }
    if (counter.confirmed || write.word == 0) return;
    if (write.word != counter.known_to_match && why_never_matches(write.word, topology_)) {
      counter.dead = write;
    } else {
      counter.dead.reset();
      counter.known_to_match = write.word;
    }
  }

  Topology topology_;
  std::array<Counter, VP_NUM_COUNTERS> counters_{};
};

/// Keeps the PE's last instructions, and passes on its stores to counters.
class PeWatch final : public PeObserver {
 public:
  explicit PeWatch(CounterStores& counters) : counters_(counters) {}

  void on_commit(const PeCommit& commit, Cycle now) override {
    if (commit.trap) return;
    commits_.add({commit.pc, now, commit.instruction});
    if (!is_in_counters(commit.memory_address)) return;
    const isa::Instruction access = isa::decode(commit.instruction, isa::Isa::kRv32ImcCounters);
    if (access.op != isa::Op::kStore) return;
    counters_.on_store({commit.pc, commit.memory_address, access.bytes, commit.store_data}, std::nullopt, now);
  }

  bool can_wait() const override { return true; }
  void on_commits(std::span<const TimedPeCommit> commits) override {
    for (const auto& [commit, cycle] : commits.last(std::min(commits.size(), RecentInstructions::kKept)))
      commits_.add({commit.pc, cycle, commit.instruction});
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
