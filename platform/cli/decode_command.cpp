#include <fmt/core.h>

#include <algorithm>

#include "common/command_line.h"
#include "common/data_dir.h"
#include "platform/board/board_results.h"
#include "platform/board/decoders.h"
#include "platform/board/published_log.h"
#include "platform/cli/command.h"
#include "platform/cli/reproduce.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/expectations.h"
#include "platform/report/page/report_page.h"

namespace vp {
namespace {

struct DecodeOptions {
  std::vector<std::string> files;
  std::optional<std::string> out;
  std::vector<std::string> assignments;
};

/// The runs in some captures, before any file is written.
class FoundRuns {
 public:
  using Decoder = std::function<board::BoardRun(const std::string& name, const std::filesystem::path& folder)>;

  FoundRuns(const DecodeOptions& options, std::ostream& err) {
    std::vector<std::string> without_dumps;
    std::ranges::copy_if(options.files, std::back_inserter(without_dumps),
                         [this](const std::string& file) { return !captures_.read(file); });
    print_notices(captures_.notices(), err);
    for (const board::Passes& passes : group_dumps(err)) {
      const board::Description& description = passes.begin()->second.description();
      add(description,
          [passes](const auto& name, const auto& folder) { return board::decode_run(name, passes, folder); });
    }
    for (const std::string& file : without_dumps) add_published(file, options.assignments);
    if (without_dumps.empty() && !options.assignments.empty()) {
      throw InputError("--set goes only with a log in the published format",
                       {.hint = "drop it: a dump has its own keys"});
    }
  }

  const std::string& scenario() const { return scenario_; }
  const std::vector<std::string>& names() const { return names_; }
  board::BoardRun decode(std::size_t index, const std::filesystem::path& folder) const {
    return decoders_[index](names_[index], folder);
  }

 private:
  std::vector<board::Passes> group_dumps(std::ostream& err) const {
    std::vector<board::Passes> runs;
    for (const board::DumpLines& lines : captures_.dumps()) {
      const std::optional<board::Dump> dump = board::Dump::open(lines);
      if (!dump) {
        err << fmt::format("vp: warning: {}: {} lines of a dump are left out, since its description is not whole\n",
                           lines.where, lines.lines.size());
        continue;
      }
      const auto lacks_it = [&dump](const board::Passes& passes) {
        return !passes.contains(dump->header().pass) &&
               passes.begin()->second.beginning(VP_DUMP_DESCRIPTION) == dump->beginning(VP_DUMP_DESCRIPTION);
      };
      const auto run = std::ranges::find_if(runs, lacks_it);
      (run != runs.end() ? *run : runs.emplace_back()).emplace(dump->header().pass, *dump);
    }
    return runs;
  }

  void add_published(const std::string& file, const std::vector<std::string>& assignments) {
    const std::vector<board::PublishedLog> logs = board::read_published_logs(file);
    if (logs.empty()) {
      throw InputError("the file holds neither a dump nor a log in the published format",
                       {.where = file,
                        .notes = {"a dump's lines begin with @vp1, and the published log with iter,llc_rd,llc_wr"},
                        .hint = "log all that the board prints, as " + manual_page("board.md") + " shows"});
    }
    const board::Description description = board::describe_published(std::filesystem::path(file).stem(), assignments);
    for (const board::PublishedLog& log : logs) {
      add(description, [=](const auto& name, const auto& folder) {
        return board::decode_published(name, log, description, folder);
      });
    }
  }

  /// A run of another scenario than the first must not pass for one of its runs.
  void add(const board::Description& description, Decoder decoder) {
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

  board::Captures captures_;
  std::string scenario_;
  std::vector<std::string> names_;
  std::vector<Decoder> decoders_;
};

ExitCode judge_board_runs(const Report& report, std::ostream& err) {
  ExitCode code = ExitCode::kOk;
  for (const RunReport& run : report.runs) {
    for (const std::string& text : run.result.warnings)
      err << fmt::format("vp: warning: run '{}': {}\n", run.name, text);
    for (const std::string& text : run.result.diagnosis) err << fmt::format("vp: run '{}': {}\n", run.name, text);
    if (run.result.status == RunStatus::kFinished) continue;
    code = std::max(code, run.result.status == RunStatus::kFailed ? ExitCode::kAnswerIsNo : ExitCode::kNoAnswer);
  }
  print_notices(skip_notices(report), err);
  const bool unmet = std::ranges::count(report.expectations, Verdict::kFailed, &ExpectationReport::verdict) != 0;
  return std::max(code, unmet ? ExitCode::kAnswerIsNo : ExitCode::kOk);
}

}  // namespace

ExitCode decode_command(const Arguments& arguments, const Context& context) {
  DecodeOptions options;
  CommandLine line("vp decode", "CAPTURE... [OPTIONS]",
                   "Turns what the board printed into the files and the report of a run.",
                   "Example:\n  vp decode capture.txt --out out/board");
  line.arguments("CAPTURE", options.files, "A terminal's log, with dumps or the published regulator's table");
  line.option("--out", "DIR", options.out, "Folder for the results (default out/<scenario>-board)");
  line.repeated("--set", "KEY=VALUE", options.assignments, "For the published table: regulator.* or core0.share");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const FoundRuns found(options, context.err);
  if (found.names().empty()) {
    context.err << "vp: no dump can be decoded; capture it again, from before the program starts\n";
    return ExitCode::kNoAnswer;
  }
  const std::filesystem::path out =
      options.out.value_or("out/" + std::filesystem::path(found.scenario() + "-board").filename().string());
  OutputFolder folder(out, found.names());
  std::vector<board::BoardRun> runs;
  for (std::size_t index = 0; index < found.names().size(); ++index) {
    runs.push_back(found.decode(index, folder.staging_folder(found.names()[index])));
  }
  Arguments typed = {"decode"};
  typed.insert(typed.end(), options.files.begin(), options.files.end());
  for (const std::string& assignment : options.assignments) typed.insert(typed.end(), {"--set", assignment});
  const board::BoardResults results = board::board_results(runs, reproducing_command(typed));
  folder.stage(kResultsFile, results.json);
  folder.stage(kReportFile, report_page(folder.staging(), results.json).html);
  folder.publish(found.names());

  context.out << results.summary << std::flush;
  const ExitCode code = judge_board_runs(results.report, context.err);
  context.err << fmt::format("Results are in {}\nThe report is {}\n", out.string(), (out / kReportFile).string());
  return code;
}

}  // namespace vp
