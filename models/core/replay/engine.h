#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "models/core/replay/compiler.h"
#include "models/core/replay/journal.h"
#include "models/core/replay/key.h"
#include "models/core/replay/recorder.h"
#include "models/core/replay_counts.h"

namespace vp::replay {

/// The control of a machine. What it does in a cycle must follow from its key, from `news`, and from the answers of
/// the operations through which alone it touches the data.
class Stepper {
 public:
  virtual ~Stepper() = default;
  /// Gives each operation to `recorder` unless that is null. Returns whether the machine sleeps after this cycle.
  virtual bool step(bool news, Recorder* recorder) = 0;
  virtual void write_key(KeyWriter& key) = 0;
  virtual void read_key(KeyReader& key) = 0;
};

/// Takes a machine through its cycles: by replay where they have been recorded, and otherwise with its stepper.
class Engine {
 public:
  struct Config {
    /// For the graph and its compiled code. 0 leaves all to the stepper.
    std::size_t bytes = 0;
    /// Each cycle is replayed, rolled back and stepped, and both must leave the same state.
    bool checks = false;
    /// Not 0: horizons, rollbacks, exits to the stepper and flushes of the graph come at random.
    std::uint32_t chaos_seed = 0;
  };

  /// Operations that stay inside may change `state`, and what they first give to `journal`.
  Engine(const Config& config, Stepper& stepper, Position& position, std::span<std::byte> state, Journal& journal);

  /// Nothing changes from `position.now` on, until there is news.
  bool asleep() const { return position_.exit == Exit::kAsleep; }
  /// Part of cycle `cycle` has been simulated, or more.
  bool has_begun(Cycle cycle) const { return position_.now + (position_.paused != nullptr ? 1 : 0) > cycle; }
  bool replays() const { return graph_.has_value(); }
  const ReplayCounts& counts() const { return counts_; }

  /// Completes cycle `position.now`, which must be the clock's. With `news`, it must not have begun.
  void simulate(bool news) {
    position_.clock = position_.now;
    journal_.clear();
    if (position_.node != nullptr && position_.exit != Exit::kUnknownAnswer && plain_) [[likely]] {
      Op* const op = position_.paused != nullptr ? position_.paused : position_.node->entries[news ? 1 : 0];
      if (op != nullptr && replay(op, position_.now + 1) != Exit::kUnknownAnswer) return;
    }
    simulate_slowly(news);
  }
  /// Replays cycles without news up to `limit`, or until one sleeps, reaches outside or has not been recorded.
  void run_until(Cycle limit) {
    if (position_.now < limit && may_run()) replay(position_.node->entries[0], limit);
  }
  /// The same, but rewind() can take it back.
  void run_ahead(Cycle limit) {
    if (position_.now + kFewestCycles > limit || !may_run()) return;
    if (position_.node->patience == 0) return speculate(limit);
    --position_.node->patience;
  }
  /// Goes back to the start of `cycle`, which it has begun in the last run_ahead().
  void rewind(Cycle cycle);

  /// Brings the stepper's control to the start of `position.now`, to be read.
  void show_control();
  /// From now on the stepper does all.
  void stop_replaying();

 private:
  /// A shorter run is not worth its checkpoint.
  static constexpr Cycle kFewestCycles = 3;
  /// Bounds the journal, and the stack where the operations' calls have not become jumps.
  static constexpr Cycle kLongestRun = 2048;

  /// Shorter runs use no compiled code, since they lie between ticks of other blocks, which evict it. The checks' do.
  static constexpr Cycle kShortestCompiled = 128;
  static constexpr Cycle kShortestCompiledInChecks = 8;

  // Recording pays only for cycles that come again, so it spends a credit. Stepping earns enough for recording to add
  // a twentieth to its cost, and replaying earns half of what it saves.
  static constexpr std::int64_t kRecordingCost = 80;
  static constexpr std::int64_t kReplayGain = 9;
  static constexpr std::int64_t kFirstCredit = 6000 * kRecordingCost;
  static constexpr std::int64_t kMostCredit = 32'000 * kRecordingCost;
  static constexpr std::int64_t kCreditToResume = 32 * kRecordingCost;

  bool may_run() const { return position_.node != nullptr && position_.node->entries[0] != nullptr && !config_.checks; }
  Exit replay(Op* op, Cycle limit) {
    const Cycle first = position_.now;
    position_.limit = std::min(limit, first + kLongestRun);
    position_.paused = nullptr;
    if (limit - first < compiled_from_ || counts_.replayed < compiled_after_) {
      op->type->run_on(position_, op);
    } else {
      replay_compiled(op);
    }
    control_is_current_ = false;  // Even if an observer has looked meanwhile.
    counts_.replayed += position_.now - first;
    return position_.exit;
  }

  void replay_compiled(Op* op);
  Op* trace(Op* op);
  void simulate_slowly(bool news);
  void note_step(bool sleeps);
  void step(bool news);
  void record(bool news);
  void check_cycle(bool news);
  /// False if there is no credit for it.
  bool spend();
  Node& look_up();
  /// Leaves the graph for the stepper.
  void take_control();
  bool is_full() const { return graph_->full() || (compiler_ && compiler_->full()); }
  void drop_graph();
  void speculate(Cycle limit);
  void save();
  void load();
  /// All of the data that a cycle since the checkpoint can have changed.
  std::string snapshot() const;
  bool by_chance(unsigned one_in) { return config_.chaos_seed != 0 && chaos_() % one_in == 0; }

  Config config_;
  /// Neither checks nor chaos.
  bool plain_;
  bool control_is_current_ = true;
  Stepper& stepper_;
  Position& position_;
  std::span<std::byte> state_;
  Journal& journal_;
  ReplayCounts counts_;

  std::optional<Graph> graph_;
  std::unique_ptr<Compiler> compiler_;
  Cycle compiled_from_ = kNever;
  /// A program that replays fewer cycles than this would not repay it.
  Cycle compiled_after_ = plain_ ? 200'000 : 0;
  /// The loop compiles from wherever it is after this many, and so most likely where it is often.
  std::uint64_t ops_before_trace_ = 1;
  std::int64_t credit_ = kFirstCredit;
  /// The counts that `credit_` includes.
  ReplayCounts credited_;
  /// The stepper runs alone until it has done this many cycles.
  Cycle resume_at_ = 0;

  std::vector<std::byte> saved_state_;
  Cycle saved_cycle_ = kNever;
  Node* saved_node_ = nullptr;
  std::minstd_rand chaos_;
};

}  // namespace vp::replay
