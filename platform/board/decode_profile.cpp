#include <fmt/format.h>

#include <cstring>

#include "common/scratch_folder.h"
#include "common/text.h"
#include "platform/board/decoders.h"
#include "platform/profile/functions_csv.h"
#include "platform/profile/merge_passes.h"
#include "platform/profile/profile_watch.h"
#include "platform/profile/reading_spool.h"

namespace vp::board {
namespace {

/// Calls cannot be paired across a gap, so the readings end at the first.
void spool_readings(const Dump& dump, const std::filesystem::path& spool, BoardRun& run) {
  const VpDumpHeader& header = dump.header();
  const std::vector<std::uint32_t> words = dump.beginning(VP_DUMP_READINGS);
  std::vector<VpProfileReading> readings(words.size() * sizeof words[0] / sizeof(VpProfileReading));
  VpProfileReading closing{};
  if (!readings.empty()) {
    std::memcpy(readings.data(), words.data(), readings.size() * sizeof(VpProfileReading));
    // The first has the PE's mcycle, which has run since the board's reset.
    readings.front().cycles = dump.description().has_recorder ? readings.front().cycles - header.origin : 0;
    std::ranges::copy(readings.back().hits, closing.hits);
  }
  ReadingSpool file(spool, header.pass, ClockRatio(ClockRatio::kSame));
  for (const VpProfileReading& reading : readings) file.add(reading);
  file.close(closing, 0);
  if (readings.size() >= header.readings) return;
  run.report_loss(fmt::format("pass {} of the profile ends after {} of {} readings{}, so later calls are not counted",
                              header.pass, with_commas(readings.size()), with_commas(header.readings),
                              dump.is_whole(VP_DUMP_READINGS) ? ", when its log was full" : ""));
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
  for (const auto& [pass, dump] : passes) spool_readings(dump, spool.path(), run);
  FunctionResults functions =
      merge_passes(plan, spool.path(), folder / "calls.csv", VP_PROFILE_SHORTEST_CALL_WITH_ERRATA);
  write_functions(plan, functions, folder / "functions.csv", /*with_truth=*/false);
  for (const ProfilePlan::Function& function : plan.functions) {
    FunctionResult& result = functions.at(function.shape.name);
    result.truth = result.measured;  // There is none to warn against.
    std::ranges::copy_if(function.shape.clones, std::back_inserter(result.unwatched_clones),
                         [&](const std::string& clone) { return !functions.contains(clone); });
  }
  std::ranges::move(profile_warnings(functions), std::back_inserter(run.result.warnings));
  run.result.functions = std::move(functions);
  run.result.profile = {.core = plan.core, .passes = static_cast<unsigned>(passes.size())};
}

}  // namespace vp::board
