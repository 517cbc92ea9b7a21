#include <fmt/core.h>

#include <algorithm>

#include "common/command_line.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/whole_file.h"
#include "platform/cli/command.h"
#include "platform/experiment/sweep/sweep_output.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/page/report_page.h"

namespace vp {
namespace {

bool holds_results(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(folder / kResultsFile, unreadable);
}

/// The usual slips are one level too deep, and one too shallow.
std::string hint_for(std::filesystem::path given) {
  if (!given.has_filename()) given = given.parent_path();
  std::error_code unreadable;
  std::vector<std::filesystem::path> nearby(std::filesystem::directory_iterator(given, unreadable), {});
  std::ranges::sort(nearby);
  if (std::filesystem::exists(given, unreadable)) {
    nearby.insert(nearby.begin(), given.has_parent_path() && given != "." ? given.parent_path() : given / "..");
  }
  const auto found = std::ranges::find_if(nearby, holds_results);
  if (found != nearby.end()) return fmt::format("did you mean {}?", in_quotes(found->lexically_normal().string()));
  return "give the folder that a run wrote its results to, such as out/memreg_25pct";
}

void check_results_folder(const std::filesystem::path& folder) {
  if (holds_results(folder)) return;
  std::error_code error;
  const bool is_folder = std::filesystem::is_directory(folder, error);
  const std::string cause = error       ? "cannot read the folder: " + error.message()
                            : is_folder ? fmt::format("the folder has no {}", kResultsFile)
                                        : "this is a file, not a folder";
  throw InputError(cause, {.where = folder.string(), .hint = hint_for(folder)});
}

}  // namespace

ExitCode report_command(const Arguments& arguments, const Context& context) {
  std::string given;
  CommandLine line("vp report", "DIR", "Writes DIR/report.html again, from the files in that folder alone.");
  line.argument("DIR", given, "A folder of results, such as out/memreg_25pct");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const std::filesystem::path folder = given;
  check_results_folder(folder);
  const std::optional<sweep::SweepTable> table = sweep::read_results(folder / kResultsFile);
  const ReportPage page =
      table ? ReportPage{sweep::sweep_page(*table), {}} : report_page(folder, read_text_file(folder / kResultsFile));
  print_notices(page.notices, context.err);
  write_whole_file(folder / kReportFile, page.html);
  context.out << (folder / kReportFile).string() << '\n';
  return ExitCode::kOk;
}

}  // namespace vp
