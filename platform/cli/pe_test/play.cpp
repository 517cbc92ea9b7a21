#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "common/scratch_folder.h"
#include "common/stop_signals.h"
#include "platform/cli/pe_test/steps.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/diagnosis/counter_stores.h"
#include "platform/instruments/errata/errata_watch.h"
#include "platform/instruments/pe_log/firmware_watch.h"
#include "platform/sim/firmware.h"
#include "platform/sim/stats.h"

namespace vp::pe_test {
namespace {

class Playback {
 public:
  Playback(const Setup& setup, const TestCase& test, std::ostream& out)
      : firmware_(setup.firmware),
        test_(test),
        out_(out),
        counter_stores_(topology_of(setup.config.soc)),
        bench_(setup.config.soc, setup.stand_ins, test),
        watch_(bench_.apmu, setup.config.soc.apmu, firmware_, records_.path()),
        errata_(bench_.apmu, &firmware_) {
    bench_.apmu.add_observer(pe_);
    load_firmware(bench_.apmu, firmware_);
  }

  Outcome run() && {
    std::set<Cycle> readings = {test_.last_cycle};
    for (const MetricCheck& check : test_.metrics) readings.insert(check.cycle.value_or(test_.last_cycle));
    for (const Cycle cycle : readings) {
      run_through(cycle);
      if (outcome_.fault) break;
      for (const auto& [name, value] : numbers_in(watch_.metrics()))
        outcome_.metrics[cycle][name] = static_cast<std::uint32_t>(value);
    }
    collect_last_decisions();
    warn_of_dead_selectors();
    print_records();
    for (const auto& [name, value] : outcome_.metrics[test_.last_cycle]) out_ << fmt::format("{} = {}\n", name, value);
    warn_of_crowded_ports();
    for (std::string& warning : errata_.finish()) outcome_.warnings.push_back(std::move(warning));
    return std::move(outcome_);
  }

 private:
  static constexpr Cycle kNoticeableWait = 32;
  /// Short, so that the log and the decisions are printed nearly in order of time.
  static constexpr Cycle kStepCycles = 256;

  void run_through(Cycle last) {
    while (bench_.clock.elapsed() <= last && !outcome_.fault) {
      const Cycle now = bench_.clock.elapsed();
      bench_.clock.run(std::min(kStepCycles - now % kStepCycles, last + 1 - now));
      signals_.check();
      print_decisions();
      out_ << std::exchange(bench_.console, {}) << watch_.drain();
      outcome_.fault = fault();
    }
  }

  // A command counts from when it was given, and a core may read it only after the end.
  void collect_last_decisions() {
    const Cycle last = bench_.clock.elapsed() - 1;
    while (!outcome_.fault && bench_.has_unread_command(last)) {
      bench_.clock.run(kStepCycles);
      signals_.check();
    }
    std::erase_if(bench_.decisions, [last](const Decision& decision) { return decision.cycle > last; });
    print_decisions();
  }

  void print_decisions() {
    for (const Decision& decision : std::exchange(bench_.decisions, {})) {
      out_ << fmt::format("[cycle {}] {} core{}\n", decision.cycle, word_for(decision.command), decision.core);
      outcome_.decisions.push_back(decision);
    }
  }

  void print_records() {
    if (const std::uint64_t lost = watch_.finish().lost_log_entries; lost != 0) {
      outcome_.warnings.push_back(fmt::format("{} entries of the PE's log were lost; raise apmu.dspm_bytes", lost));
    }
    const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(records_.path()), {});
    for (const std::filesystem::path& file : files) {
      std::ifstream rows(file);
      for (std::string row; std::getline(rows, row);) out_ << fmt::format("[{}] {}\n", file.stem().string(), row);
    }
  }

  void warn_of_dead_selectors() {
    for (const CounterStores::DeadSelector& write : counter_stores_.take_dead_selectors(kNever)) {
      outcome_.warnings.push_back(counter_stores_.warning_of(write, place_text(write.pc, {&firmware_, 1})));
    }
  }

  void warn_of_crowded_ports() {
    if (const Cycle wait = bench_.player.longest_wait(); wait > kNoticeableWait) {
      outcome_.warnings.push_back(fmt::format("events came up to {} cycles late: a port carries one per cycle", wait));
    }
    std::uint64_t lost = 0;
    for (unsigned port = 1; port <= VP_NUM_PORTS; ++port) lost += bench_.apmu.port_counts(port).lost;
    if (lost == 0) return;
    outcome_.warnings.push_back(
        fmt::format("{} events were lost in the APMU's full FIFOs; raise apmu.clock_percent or apmu.fifo_depth", lost));
  }

  std::optional<std::string> fault() const {
    if (std::optional<std::string> hang = errata_.hang()) return hang;
    if (!bench_.unmapped) return watch_.fault();
    return fmt::format("the PE {} the unmapped address {:#x} at {}",
                       bench_.unmapped->write ? "stored to" : "loaded from", bench_.unmapped->address,
                       place_text(bench_.apmu.pe_status().pc, {&firmware_, 1}));
  }

  const Image& firmware_;
  const TestCase& test_;
  std::ostream& out_;
  StopSignals signals_;
  ScratchFolder records_;
  CounterStores counter_stores_;
  PeWatch pe_{counter_stores_};
  Bench bench_;
  FirmwareWatch watch_;
  ErrataWatch errata_;
  Outcome outcome_;
};

}  // namespace

Outcome play(const Setup& setup, const TestCase& test, std::ostream& out) { return Playback(setup, test, out).run(); }

}  // namespace vp::pe_test
