// Runs each program on `rtl` and on `fast`, and bounds the error of each figure.
#include <fmt/core.h>

#include <cmath>

#include "bench/accuracy_programs.h"
#include "bench/fidelity.h"
#include "bench/modes.h"
#include "common/input_error.h"
#include "models/core/core_ids.h"
#include "platform/soc/soc.h"

namespace vp::bench {
namespace {

constexpr double kMeanCycleErrorTarget = 2;
constexpr double kWorstCycleErrorTarget = 5;
constexpr double kMissErrorTarget = 2;

enum Figure : unsigned { kCycles, kInstructions, kLoads, kStores, kL1iMisses, kL1dMisses, kLlcMisses, kFigures };
constexpr std::array<const char*, kFigures> kHeadings = {"cycles",    "instructions", "loads",     "stores",
                                                         "I$ misses", "D$ misses",    "LLC misses"};
/// Of all cores together.
using Counts = std::array<std::uint64_t, kFigures>;

/// Counts at a tile's ports, which are the same for both forms.
struct PortCounter final : CoreObserver, LinkObserver {
  void on_commit(const Commit& commit, Cycle /*now*/) override { counts[kLoads] += commit.is_load ? 1 : 0; }
  void on_store(const Store& /*store*/, Cycle /*now*/) override { ++counts[kStores]; }
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle /*sent*/) override {
    const bool fills = phase == tlm::BEGIN_REQ && payload.is_read() && payload.get_data_length() == kL1LineBytes;
    if (fills) ++counts[axi(payload).id == kFetchId ? kL1iMisses : kL1dMisses];
  }

  Counts counts{};
};

Counts count_figures(const Program& program, Fidelity fidelity) {
  std::array<PortCounter, VP_NUM_CORES> counters;
  const auto attach = [&](Soc& soc) {
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      soc.core(core).tile.add_observer(counters[core]);
      soc.core(core).spu.link.add_observer(counters[core]);
    }
  };
  // After the last report of progress the SoC only drains its stores, which is not part of the run.
  std::array<Counts, VP_NUM_CORES> counted{};
  const auto progress = [&](Cycle /*now*/) { std::ranges::transform(counters, counted.begin(), &PortCounter::counts); };
  const RunResult result = simulate_here(prepare_runs({at_fidelity(program.config, fidelity)}).front(),
                                         {.console = {}, .progress = progress, .attach = attach});
  if (result.status != RunStatus::kFinished) {
    throw std::runtime_error(fmt::format("{} on {}: {}", program.name, to_string(fidelity), result.diagnosis.front()));
  }
  Counts counts{result.cycles};
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    for (unsigned figure = 0; figure < kFigures; ++figure) counts[figure] += counted[core][figure];
    counts[kInstructions] += result.cores[core].whole_run.instructions;
    counts[kLlcMisses] += result.cores[core].whole_run.mem_reads;
  }
  return counts;
}

/// In percent, over some programs.
struct Errors {
  void add(const Errors& other) {
    programs += other.programs;
    cycles_sum += other.cycles_sum;
    worst_cycles = std::max(worst_cycles, other.worst_cycles);
    worst_misses = std::max(worst_misses, other.worst_misses);
    worst_retired = std::max(worst_retired, other.worst_retired);
  }

  unsigned programs = 0;
  double cycles_sum = 0;
  double worst_cycles = 0;
  double worst_misses = 0;
  /// Instructions, loads and stores, where they do not depend on time.
  double worst_retired = 0;
};

Errors compare_program(const Program& program) {
  const Counts rtl = count_figures(program, Fidelity::kRtl);
  const Counts fast = count_figures(program, Fidelity::kFast);
  std::array<double, kFigures> errors{};
  fmt::print("{:<17}", program.name + (program.held_out ? " *" : ""));
  for (unsigned figure = 0; figure < kFigures; ++figure) {
    const bool same = fast[figure] == rtl[figure];
    const double error = same ? 0 : 100 * (static_cast<double>(fast[figure]) / static_cast<double>(rtl[figure]) - 1);
    errors[figure] = std::abs(error);
    fmt::print("{:>14}", fmt::format(" {} {}", rtl[figure], same ? "=" : fmt::format("{:+.2g}%", error)));
  }
  fmt::print("\n");
  std::fflush(stdout);
  return {1, errors[kCycles], errors[kCycles], std::max({errors[kL1iMisses], errors[kL1dMisses], errors[kLlcMisses]}),
          program.depends_on_time ? 0 : std::max({errors[kInstructions], errors[kLoads], errors[kStores]})};
}

bool report_errors(const char* group, const Errors& errors) {
  if (errors.programs == 0) return true;
  fmt::print("\n{}: {}\n", group, errors.programs);
  bool all_met = true;
  for (const auto& [what, error, target] :
       {std::tuple("cycles, mean", errors.cycles_sum / errors.programs, kMeanCycleErrorTarget),
        {"cycles, worst", errors.worst_cycles, kWorstCycleErrorTarget},
        {"instructions, loads and stores, worst", errors.worst_retired, 0},
        {"L1 and LLC misses, worst", errors.worst_misses, kMissErrorTarget}}) {
    fmt::print("  {:<40}{:>8.3f}%, target {}%  {}\n", what, error, target, verdict(error <= target));
    all_met = all_met && error <= target;
  }
  return all_met;
}

}  // namespace

bool measure_accuracy(const std::string& filter) {
  std::vector<Program> programs = accuracy_programs();
  std::erase_if(programs, [&](const Program& program) { return program.name.find(filter) == std::string::npos; });
  if (programs.empty()) throw InputError(fmt::format("no program has '{}' in its name", filter), {});

  fmt::print("Each figure on rtl, and the error of fast; = is none. * is held out.\n{:<17}", "");
  for (const char* heading : kHeadings) fmt::print("{:>14}", heading);
  fmt::print("\n");
  Errors all;
  Errors held_out;
  for (const Program& program : programs) {
    const Errors errors = compare_program(program);
    all.add(errors);
    if (program.held_out) held_out.add(errors);
  }
  const bool met = report_errors("all programs", all);
  return report_errors("held out", held_out) && met;
}

}  // namespace vp::bench
