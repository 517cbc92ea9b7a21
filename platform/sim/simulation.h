#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/output_file.h"
#include "platform/sim/instrument.h"
#include "platform/sim/roi_stats.h"
#include "platform/sim/run.h"

namespace vp {

/// One run, from loading to its result. Its instruments read it while the clock is stopped.
class Simulation {
 public:
  Simulation(const RunPlan& plan, std::filesystem::path folder, RunListener listener);

  RunResult run();

  Cycle now() const { return soc.clock.elapsed(); }
  /// One of the stops that every run has. What is done only at those does not depend on what else stops the clock.
  bool at_regular_stop() const { return now() % stop_cycles() == 0; }
  std::vector<unsigned> started_harts() const;
  std::optional<unsigned> exited_hart() const;
  /// The hart is awake, and will never commit again.
  bool deadlocked(unsigned hart) const;
  bool is_in_stub(unsigned hart) const;
  /// The cores in the background for whose steady state the victim still waits.
  std::vector<unsigned> cores_warming_up();
  /// One that was attached earlier, or null.
  template <typename Kind>
  Kind* find() const {
    for (const auto& instrument : instruments_) {
      if (auto* found = dynamic_cast<Kind*>(instrument.get())) return found;
    }
    return nullptr;
  }

  /// Tells the user at once, and again in the result.
  void warn(const std::string& warning);
  /// For the console, as soon as the UART is not in the middle of a line.
  void add_lines(const std::string& lines) { held_lines_ += lines; }
  /// Between cycles: what a guest prints in another way than through the UART.
  void print_for_guest(std::string_view text) { print(console_ += text); }
  /// Prints what the UART has sent so far. Like the next two, it may be called inside a cycle.
  void show_console() { print(console_); }
  /// Stops the clock, and ends the run as the cycle limit does.
  void end_run(std::string headline);
  /// The user wants the run to stop, so do not keep it waiting.
  bool interrupted();

  const RunPlan& plan;
  /// Where the run's files go.
  const std::filesystem::path folder;
  const RunListener listener;
  Soc soc;
  std::vector<HartWatch> harts;
  std::deque<HaltWatch> halts;
  RoiStats roi{soc, harts, halts};
  /// The first.
  std::optional<UnmappedAccess> unmapped;

 private:
  Cycle stop_cycles() const { return soc.apmu.ratio().within(kStopCycles); }
  Cycle next_stop() const;
  void step(Cycle cycles);
  void serve();
  void print(std::string& text);
  std::optional<Ending> instruments_verdict() const;
  std::optional<Ending> check_for_trouble() const;
  std::vector<std::string> diagnose(const Ending& ending) const;
  /// The measured core has yet to reach a region that is known to come.
  bool region_is_ahead();
  Ending conclude(unsigned hart, RunResult& result);
  void finish_stores();
  std::optional<std::string> wrong_result(unsigned hart);

  OutputFile console_file_;
  /// What is yet to be printed.
  std::string console_;
  std::string held_lines_;
  bool mid_line_ = false;
  std::optional<Ending> ended_early_;
  std::vector<std::string> warnings_;
  std::vector<std::unique_ptr<Instrument>> instruments_;
};

}  // namespace vp
