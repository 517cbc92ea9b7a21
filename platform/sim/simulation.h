#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <functional>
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
  /// Runs up to this cycle, or to an earlier stop at which `has_arrived`. False if the run ends first. run() goes on.
  bool run_until(Cycle cycle, const std::function<bool()>& has_arrived = {});
  /// One more cycle, in which no hart has to make progress. False if the guest has ended the run, or is at fault.
  bool pass_cycle();
  /// These two are for the watches of the harts and for all instruments, as in Instrument.
  bool come_to_rest();
  void serialize(Archive& archive);

  Cycle now() const { return soc.clock.elapsed(); }
  /// One of the stops that every run has. What is done only at those does not depend on what else stops the clock.
  bool at_regular_stop() const { return now() % stop_cycles() == 0; }
  std::vector<unsigned> started_harts() const;
  std::optional<unsigned> exited_hart() const;
  /// For what follows them through commits: a restored hart starts with other values than 0.
  std::array<std::uint64_t, isa::kRegisters> registers(unsigned hart) const;
  /// The hart is awake, and will never commit again.
  bool deadlocked(unsigned hart) const;
  bool is_in_stub(unsigned hart) const;
  /// The cores in the background for whose steady state the victim still waits.
  std::vector<unsigned> cores_warming_up();
  /// The first words of a variable of the hart's program. None if they are not in memory, or its process has not ended.
  std::optional<std::vector<std::uint32_t>> variable(unsigned hart, const std::string& symbol, std::size_t words);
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
  /// The variables of each core's process, as they were when it ended last.
  std::array<std::optional<Image>, VP_MAX_CORES> ended_processes;
  /// The first.
  std::optional<UnmappedAccess> unmapped;

 private:
  Cycle stop_cycles() const { return soc.apmu.ratio().within(kStopCycles); }
  void load();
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
  bool started_ = false;
  std::optional<Ending> ended_early_;
  std::vector<std::string> warnings_;
  std::vector<std::unique_ptr<Instrument>> instruments_;
};

/// Calls each InstrumentSpec::rehearse.
void rehearse(RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener);

}  // namespace vp
