#include <fmt/format.h>

#include <cstring>

#include "common/scratch_folder.h"
#include "common/text.h"
#include "platform/board/decoders.h"
#include "platform/instruments/profile/merge_passes.h"
#include "platform/instruments/profile/spool.h"

namespace vp::board {
namespace {

/// Calls cannot be paired across a gap, so the readings end at the first. Returns whether there is none.
bool spool_readings(const Dump& dump, const std::filesystem::path& spool, BoardRun& run) {
  const VpDumpHeader& header = dump.header();
  const std::vector<std::uint32_t> words = dump.beginning(VP_DUMP_READINGS);
  std::vector<VpProfileReading> readings(words.size() * sizeof words[0] / sizeof(VpProfileReading));
  VpProfileReading closing{};
  // The first has the PE's mcycle, which has run since the board's reset.
  std::uint32_t mcycle = 0;
  if (!readings.empty()) {
    std::memcpy(readings.data(), words.data(), readings.size() * sizeof(VpProfileReading));
    mcycle = dump.description().has_recorder ? header.origin : readings.front().cycles;
    readings.front().cycles -= mcycle;
    std::ranges::copy(readings.back().hits, closing.hits);
  }
  ReadingSpool file(spool, header.pass, ClockRatio(ClockRatio::kSame));
  std::optional<std::int64_t> origin;
  for (const VpProfileReading& reading : readings) {
    mcycle += reading.cycles;
    const std::int64_t laps = reading.woken_by % (1U << VP_PROFILE_EVENT_COUNTER0);
    const std::int64_t now = laps << kPeClockBits | mcycle;
    if (!origin) origin = now - reading.cycles;
    file.add(reading, {.cycles = now - *origin});
  }
  file.close(closing, {});
  if (readings.size() >= header.readings) return true;
  run.report_loss(fmt::format("pass {} of the profile ends after {} of {} readings{}, so later calls are not counted",
                              header.pass, with_commas(readings.size()), with_commas(header.readings),
                              dump.is_whole(VP_DUMP_READINGS) ? ", when its log was full" : ""));
  return false;
}

}  // namespace

void decode_profile(const Passes& passes, const std::filesystem::path& folder, BoardRun& run) {
  ProfilePlan plan = *run.description.profile;
  std::erase_if(plan.functions, [&](const ProfilePlan::Function& function) {
    const auto lacking = std::ranges::find_if(function.passes, [&](unsigned pass) { return !passes.contains(pass); });
    if (lacking == function.passes.end()) return false;
    run.report_loss(fmt::format("{} is not profiled without a dump of pass {}", function.shape.name, *lacking));
    return true;
  });
  const ScratchFolder spool;
  std::set<unsigned> cut_short;
  for (const auto& [pass, dump] : passes) {
    if (!spool_readings(dump, spool.path(), run)) cut_short.insert(pass);
  }
  FunctionResults functions =
      merge_passes(plan, spool.path(), folder / "calls.csv", VP_PROFILE_SHORTEST_CALL_WITH_ERRATA);
  for (const ProfilePlan::Function& function : plan.functions) {
    FunctionResult& result = functions.at(function.shape.name);
    result.truth = result.measured;  // There is none to warn against.
    if (std::ranges::any_of(function.passes, [&](unsigned pass) { return cut_short.contains(pass); }))
      result.partial.insert(kLostReadings);
  }
  write_functions(plan, functions, folder / "functions.csv", /*with_truth=*/false);
  std::ranges::move(profile_warnings(functions), std::back_inserter(run.result.warnings));
  run.result.stats.set("functions", functions);
  run.result.stats.set("profile", ProfileResult{.core = plan.core, .passes = static_cast<unsigned>(passes.size())});
}

}  // namespace vp::board
