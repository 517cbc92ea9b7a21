#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "platform/sim/halt_watch.h"
#include "platform/sim/hart_watch.h"
#include "platform/sim/run_result.h"
#include "platform/soc/soc.h"

namespace vp {

/// Turns the simulator's running tallies into a run's figures. Call it between cycles.
class RoiStats {
 public:
  RoiStats(Soc& soc, const std::vector<HartWatch>& harts, const std::deque<HaltWatch>& halts)
      : soc_(soc), harts_(harts), halts_(halts) {}

  /// Before the run: the DMA engine is tallied after the cores.
  void add_dma(unsigned source, TrafficTally& tally, std::function<Cycle()> paused_cycles) {
    dma_ = {source, &tally, std::move(paused_cycles)};
  }
  unsigned managers() const { return soc_.cores() + (dma_ ? 1 : 0); }

  /// Of a program that marks no region, all is measured from here.
  void mark_entry();
  /// The run may outlast the program, which is measured no further.
  void mark_exit() { exit_ = read(); }
  /// The measured region runs from the first begin to the last end, or to the end of the program if it is open then.
  void mark_region(bool begins);
  /// Forgets what has been measured so far, unless the region has ended.
  void start_again();
  bool region_open() const { return begin_ && !end_; }
  bool region_closed() const { return end_.has_value(); }
  Cycle region_start() const { return begin_ ? begin_->cycle : entry_.cycle; }
  /// kNever while it may still go on.
  Cycle region_end() const { return end_ ? end_->cycle : exit_ ? exit_->cycle : kNever; }
  /// Since cycle 0: all but the latencies.
  CoreTally counts(unsigned core) const;
  /// Fills in the cycles and the cores' tallies.
  void finish(RunResult& result) const;

 private:
  struct Reading {
    struct Core {
      /// All but the latencies.
      CoreTally counts;
      TrafficTally::Counts traffic;
      LatencyParts<Cycle> latency;
      ReadLatencies read_latencies;
    };
    Cycle cycle = 0;
    std::array<Core, VP_MAX_CORES + 1> cores{};
  };

  struct DmaWatch {
    unsigned source;
    TrafficTally* tally;
    std::function<Cycle()> paused_cycles;
  };

  unsigned source_at(unsigned core) const { return core < soc_.cores() ? core : dma_->source; }
  TrafficTally& tally_at(unsigned core) const { return core < soc_.cores() ? soc_.core(core).tally : *dma_->tally; }
  Reading read() const;
  Reading start_window();
  static CoreTally between(const Reading::Core& from, const Reading::Core& to, Cycle worst_read_latency);

  Soc& soc_;
  const std::vector<HartWatch>& harts_;
  const std::deque<HaltWatch>& halts_;
  std::optional<DmaWatch> dma_;
  Reading entry_;
  std::optional<Reading> begin_;
  std::optional<Reading> end_;
  std::optional<Reading> exit_;
};

}  // namespace vp
