#include <fmt/core.h>

#include "platform/board/decoders.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp::board {
namespace {

constexpr std::array<std::pair<std::uint32_t, const char*>, 3> kFirmwareFaults = {{
    {VP_DUMP_PE_NEVER_STARTED, "the PE's firmware never started"},
    {VP_DUMP_PE_RESTARTED, "the PE's firmware trapped, and so started again; simulate it with apmu.errata = true"},
    {VP_DUMP_PE_STUCK, "the PE's firmware no longer answered at the end; simulate it with apmu.errata = true"},
}};

void add_ending(const VpDumpHeader& header, RunResult& result) {
  if (header.exit_code != 0 && result.exit_code == 0) {
    result.exit_code = header.exit_code;
    if (result.status == RunStatus::kFinished) result.status = RunStatus::kFailed;
    result.diagnosis.push_back(fmt::format("the guest failed with code {}", header.exit_code));
  }
  for (const auto& [fault, text] : kFirmwareFaults) {
    if ((header.problems & fault) == 0) continue;
    result.status = RunStatus::kHung;
    result.diagnosis.emplace_back(text);
  }
  if ((header.problems & VP_DUMP_PERIOD_CHANGED) != 0) {
    result.status = RunStatus::kFailed;
    result.diagnosis.emplace_back("the APMU's Period was overwritten, so the run's cycles and requests are not known");
  }
}

CoreTally requests_between(const std::uint32_t* earlier, const std::uint32_t* later, unsigned core) {
  std::array<std::uint64_t, VP_NUM_COSTS> requests{};
  for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
    const unsigned index = VP_BOARD_CORES * cost + core;
    requests[cost] = (later[index] - earlier[index]) & VP_COUNTER_VALUE_MASK;
  }
  return tally_of(requests);
}

void add_totals(const VpDumpHeader& header, BoardRun& run) {
  const auto span = [](Cycle from, Cycle to) { return to - std::min(from, to); };
  RunResult& result = run.result;
  result.cycles = span(header.ready, header.stop);
  result.measured_from = span(header.ready, header.begin);
  result.measured_cycles = span(header.begin, header.end);
  constexpr std::array<std::uint32_t, VP_DUMP_REQUEST_COUNTERS> kAtStart{};
  for (unsigned core = 0; core < VP_BOARD_CORES && run.description.counts_requests; ++core) {
    result.cores[core].whole_run =
        requests_between(kAtStart.data(), header.counters_at_stop + VP_DUMP_REQUEST_COUNTER0, core);
    result.cores[core].measured = requests_between(header.requests_at_begin, header.requests_at_end, core);
  }
  add_bandwidths(run.description.regulator, result);
}

void add_metrics(const Dump& dump, BoardRun& run) {
  const std::vector<std::uint32_t> words = dump.beginning(VP_DUMP_METRICS);
  std::span<const std::uint32_t> rest = words;
  for (const auto& [name, count] : run.description.metrics) {
    if (count > rest.size()) return run.report_loss(fmt::format("the metrics from '{}' on are missing", name));
    run.result.stats.tree["metrics"][name] = metric_json({rest.begin(), rest.begin() + count});
    rest = rest.subspan(count);
  }
}

}  // namespace

void add_regulation(BoardRun& run, const PollTable& polls, unsigned cores,
                    std::optional<std::uint64_t> missed_periods) {
  const Description& description = run.description;
  for (unsigned core = 0; core < cores; ++core) {
    Regulation regulation = polls.regulation(core, description.regulator, description.budgets[core], run.result);
    regulation.missed_periods = missed_periods;
    run.result.stats.set(core_path(core, "regulation"), regulation);
  }
}

CoreTally tally_of(const std::array<std::uint64_t, VP_NUM_COSTS>& requests) {
  return {.llc_reads = requests[VP_LLC_READS],
          .llc_writes = requests[VP_LLC_WRITES],
          .mem_reads = requests[VP_MEM_READS],
          .mem_writes = requests[VP_MEM_WRITES]};
}

BoardRun decode_run(const std::string& name, const Passes& passes, const std::filesystem::path& folder) {
  const Dump& dump = passes.begin()->second;
  BoardRun run{name, dump.description()};
  for (const auto& [pass, one] : passes) {
    add_ending(one.header(), run.result);
    if (const std::string damage = one.damage(); !damage.empty()) {
      run.report_loss((passes.size() > 1 ? fmt::format("in pass {}, ", pass) : "") + damage);
    }
  }
  add_totals(dump.header(), run);
  add_metrics(dump, run);
  decode_tape(dump, folder, run);
  if (run.description.profile) decode_profile(passes, folder, run);
  OutputFile console(folder / "console.txt");
  console.write(dump.console() + decode_log(dump, folder, run));
  console.close();
  return run;
}

}  // namespace vp::board
