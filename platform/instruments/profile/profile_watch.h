#pragma once

#include <list>
#include <map>
#include <optional>

#include "platform/instruments/profile/doubts.h"
#include "platform/instruments/profile/probes.h"
#include "platform/instruments/profile/profile_passes.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/reading_spool.h"
#include "platform/instruments/profile/tail_call_watch.h"
#include "platform/instruments/profile/true_tally.h"
#include "platform/sim/simulation.h"

namespace vp {

/// Looks after one pass of a profiled run: drains the profiler's log, and keeps the simulator's own tallies.
class ProfileWatch final : public Instrument {
 public:
  explicit ProfileWatch(Simulation& run);

  /// Until the profiler is armed no core starts, and each cycle is looked at.
  Cycle due() const override { return arming_ ? soc_.clock.elapsed() + 1 : kNever; }
  void serve() override;
  std::optional<Ending> verdict() const override;
  void measure(RunResult& result) override;
  void finish(RunResult& result) override;

 private:
  /// Once all passes are closed. Writes functions.csv and calls.csv.
  FunctionResults results();
  ProfileResult summary() const;
  void hold_cores(bool held);
  void set_upper_halves();
  std::uint32_t read_counter(unsigned index);
  void follow_counters();
  void drain();
  void take_closing_reading();
  void on_true_call(std::size_t function, const Call& call);

  Soc& soc_;
  const ProfilePlan& plan_;
  const ProfilePass& pass_;
  std::filesystem::path folder_;
  /// All passes share it.
  std::filesystem::path spool_;
  TrueTally tally_;
  /// By function. Only the truth is filled in, and what it tells of the probes' figures.
  std::vector<FunctionResult> true_results_;
  /// By function, for those that this pass leads.
  std::map<std::size_t, OutputFile> true_calls_;
  std::list<TailCallWatch> tail_calls_;

  /// The PE's cycles and the profiler's counters at the last stop. Stops are too close for a counter to make a lap.
  Events followed_;
  std::optional<ProbeWatch> probes_;
  std::optional<Image::Symbol> log_;
  std::optional<ReadingSpool> readings_;
  bool arming_ = false;
  bool overrun_ = false;
  Cycle armed_cycle_ = 0;
  std::uint32_t drained_ = 0;
};

}  // namespace vp
