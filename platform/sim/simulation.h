#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "platform/firmware/firmware_watch.h"
#include "platform/instruments/profile/profile_watch.h"
#include "platform/instruments/regulation/regulation.h"
#include "platform/sim/counter_sampler.h"
#include "platform/sim/diagnosis.h"
#include "platform/sim/instruments.h"
#include "platform/sim/profile_passes.h"
#include "platform/sim/roi_stats.h"
#include "platform/sim/run.h"

namespace vp {

/// One run, from loading to its result.
class Simulation {
 public:
  Simulation(const RunPlan& plan, const std::filesystem::path& folder, RunListener listener,
             const ProfilePass& pass = {});

  RunResult run();
  Soc& soc() { return soc_; }

 private:
  struct Ending {
    RunStatus status;
    std::string headline{};
  };

  WatchedRun watched_run();
  void load(const Image& image);
  void step(Cycle cycles);
  void serve();
  bool interrupted();
  [[noreturn]] void break_off() const;
  std::vector<std::string> diagnose(const std::string& headline) const;
  void keep_user_informed();
  void warn_of_long_warm_up();
  void warn_of_floating_point();
  void warn_of_dead_selectors(Cycle now);
  void print(std::string& text);
  std::optional<unsigned> exited_hart() const;
  std::optional<Ending> check_for_fault() const;
  std::optional<Ending> check_for_trouble() const;
  std::optional<Ending> check_for_hang() const;
  /// Long enough to call it a hang.
  bool halted_for_good(unsigned core) const;
  /// The run is there to measure this core, so the others' progress leads nowhere without it.
  bool ends_when_halted(unsigned core) const { return plan_.config.bare_harts == 0 && core == plan_.config.victim(); }
  /// The cycle until which a hart is known to be busy, or to be waiting for something that will come.
  Cycle alive_until(unsigned hart) const;
  bool stuck() const;
  /// The measured core has yet to reach a region that is known to come.
  bool region_is_ahead() const;
  Ending conclude(unsigned hart, RunResult& result);
  void finish_stores();
  Cycle step_cycles() const;
  Cycle next_stop() const;
  std::optional<std::string> wrong_result(unsigned hart);
  void add_reports(RunResult& result);
  void add_periods(RunResult& result) const;
  void add_functions(RunResult& result);

  const RunPlan& plan_;
  std::filesystem::path folder_;
  unsigned pass_;
  RunListener listener_;
  OutputFile console_file_;
  /// What is yet to be printed. Lines of the PE wait until the UART is not in the middle of one.
  std::string console_;
  std::string pe_lines_;
  bool mid_line_ = false;
  std::optional<UnmappedAccess> unmapped_;
  /// Why an instrument has ended the run.
  std::optional<std::string> ended_early_;
  std::vector<std::string> warnings_;
  std::array<bool, VP_NUM_CORES> warned_of_halt_{};
  bool warned_of_fpu_ = false;
  bool warned_of_warm_up_ = false;
  std::chrono::steady_clock::time_point next_activity_;
  CounterStores counter_stores_{topology_of(plan_.config.soc)};
  PeWatch pe_{counter_stores_};
  Soc soc_;
  std::vector<HartWatch> harts_;
  std::deque<InterruptWatch> interrupts_;
  RegulationWatch regulation_;
  RoiStats roi_{soc_, harts_, regulation_.halts()};
  RunState state_{plan_, soc_, harts_, regulation_, interrupts_, pe_, counter_stores_};
  Diagnosis diagnosis_{state_};
  /// The plan's, with the milestones of this pass.
  std::optional<Image> firmware_image_ = plan_.firmware;
  std::optional<FirmwareWatch> firmware_;
  std::optional<ProfileWatch> profile_;
  std::optional<CounterSampler> sampler_;
  std::vector<std::unique_ptr<Instrument>> instruments_;
};

}  // namespace vp
