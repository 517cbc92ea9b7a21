#include <fmt/core.h>

#include <algorithm>

#include "common/data_dir.h"
#include "platform/board/decode.h"
#include "platform/experiment/progress.h"

namespace vp::board {

FoundRuns::FoundRuns(const std::vector<std::string>& files, const std::vector<std::string>& assignments,
                     std::ostream& err) {
  std::vector<std::string> without_dumps;
  std::ranges::copy_if(files, std::back_inserter(without_dumps),
                       [this](const std::string& file) { return !captures_.read(file); });
  print_notices(captures_.notices(), err);
  for (const Passes& passes : group_dumps(err)) {
    const Description& description = passes.begin()->second.description();
    add(description, [passes](const auto& name, const auto& folder) { return decode_run(name, passes, folder); });
  }
  for (const std::string& file : without_dumps) add_published(file, assignments);
  if (without_dumps.empty() && !assignments.empty()) {
    throw InputError("--set goes only with a log in the published format",
                     {.hint = "drop it: a dump has its own keys"});
  }
}

std::vector<BoardRun> FoundRuns::decode(const std::filesystem::path& results) const {
  std::vector<BoardRun> runs;
  runs.reserve(names_.size());
  for (const std::string& name : names_) runs.push_back(decoders_[runs.size()](name, results / name));
  return runs;
}

std::vector<Passes> FoundRuns::group_dumps(std::ostream& err) const {
  std::vector<Passes> runs;
  for (const DumpLines& lines : captures_.dumps()) {
    const std::optional<Dump> dump = Dump::open(lines);
    if (!dump) {
      err << fmt::format("vp: warning: {}: {} lines of a dump are left out, since its description is not whole\n",
                         lines.where, lines.lines.size());
      continue;
    }
    const auto lacks_it = [&dump](const Passes& passes) {
      return !passes.contains(dump->header().pass) &&
             passes.begin()->second.beginning(VP_DUMP_DESCRIPTION) == dump->beginning(VP_DUMP_DESCRIPTION);
    };
    const auto run = std::ranges::find_if(runs, lacks_it);
    (run != runs.end() ? *run : runs.emplace_back()).emplace(dump->header().pass, *dump);
  }
  return runs;
}

void FoundRuns::add_published(const std::string& file, const std::vector<std::string>& assignments) {
  const std::vector<PublishedLog> logs = read_published_logs(file);
  if (logs.empty()) {
    throw InputError("the file holds neither a dump nor a log in the published format",
                     {.where = file,
                      .notes = {"a dump's lines begin with @vp1, and the published log with iter,llc_rd,llc_wr"},
                      .hint = "log all that the board prints, as " + manual_page("board.md") + " shows"});
  }
  const Description description = describe_published(std::filesystem::path(file).stem(), assignments);
  for (const PublishedLog& log : logs) {
    add(description,
        [=](const auto& name, const auto& folder) { return decode_published(name, log, description, folder); });
  }
}

// A run of another scenario than the first must not pass for one of its runs.
void FoundRuns::add(const Description& description, Decoder decoder) {
  const std::string& run = description.run;
  if (names_.empty()) scenario_ = description.scenario;
  std::string stem = description.scenario == scenario_ ? run : description.scenario + '-' + run;
  std::ranges::replace_if(
      stem, [](char letter) { return letter == '/' || letter == '.' || letter <= ' '; }, '_');
  std::string name = stem;
  for (unsigned count = 2; std::ranges::count(names_, name) != 0; ++count) name = fmt::format("{}-{}", stem, count);
  names_.push_back(name);
  decoders_.push_back(std::move(decoder));
}

}  // namespace vp::board
