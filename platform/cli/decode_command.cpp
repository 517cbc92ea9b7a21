#include <fmt/core.h>

#include "common/command_line.h"
#include "platform/board/decode.h"
#include "platform/cli/command.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/page/report_page.h"
#include "platform/report/report.h"

namespace vp {
namespace {

struct DecodeOptions {
  std::vector<std::string> files;
  std::optional<std::string> out;
  std::vector<std::string> assignments;
};

void print_board_problems(const Report& report, std::ostream& err) {
  for (const RunReport& run : report.runs) {
    for (const std::string& text : run.result.warnings)
      err << fmt::format("vp: warning: run '{}': {}\n", run.name, text);
    for (const std::string& text : run.result.diagnosis) err << fmt::format("vp: run '{}': {}\n", run.name, text);
  }
  print_notices(skip_notices(report), err);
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

  const board::FoundRuns found(options.files, options.assignments, context.err);
  if (found.names().empty()) {
    context.err << "vp: no dump can be decoded; capture it again, from before the program starts\n";
    return ExitCode::kNoAnswer;
  }
  const std::filesystem::path out =
      options.out.value_or("out/" + std::filesystem::path(found.scenario() + "-board").filename().string());
  OutputFolder folder(out, found.names());
  Arguments typed = {"decode"};
  typed.insert(typed.end(), options.files.begin(), options.files.end());
  for (const std::string& assignment : options.assignments) typed.insert(typed.end(), {"--set", assignment});
  const board::BoardResults results = board::board_results(found.decode(folder.staging()), reproducing_command(typed));
  folder.stage(kResultsFile, results.json);
  folder.stage(kReportFile, report_page(folder.staging(), results.json).html);
  folder.publish(found.names());

  context.out << results.summary << std::flush;
  print_board_problems(results.report, context.err);
  context.err << fmt::format("Results are in {}\nThe report is {}\n", out.string(), (out / kReportFile).string());
  return exit_code(results.report);
}

}  // namespace vp
