#include <algorithm>
#include <utility>

#include "analysis/explore/explore.h"
#include "platform/cli/cone/data_options.h"
#include "platform/cli/cone/exploration_report.h"
#include "platform/cli/cone/model_options.h"
#include "platform/cli/cone/read_data.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

constexpr const char* kExploreFooter =
    "Exit codes:\n"
    "  0  some model fits every observation\n"
    "  1  every model is refuted\n"
    "  2  the input or the command is wrong\n"
    "  3  none fits, but one is inconclusive\n"
    "\nExample:\n"
    "  vp cone explore haswell runs/*.csv --without Abort,Replay";

}  // namespace

ExitCode explore_command(const Arguments& arguments, const Context& context) {
  CommandLine line(
      "vp cone explore", "MODEL DATA... [OPTIONS]",
      "Finds the smallest sets of a family's features that fit all the data. Each file is one observation.",
      kExploreFooter);
  ModelOptions model;
  DataOptions data;
  std::vector<std::string> without;
  bool json = false;
  model.declare(line);
  line.repeated("--feature,--features", "A,B", model.features, "Keep these features on; may repeat");
  line.repeated("--without", "A,B", without, "Keep these features off; may repeat");
  data.declare(line);
  line.flag("--json", json, "Print JSON");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const ExploreOptions options{
      .check = data.check_options(), .always = names_in(model.features), .never = names_in(without)};
  const Family family = model.load();
  model.choose(family, context.err);  // For its warnings.
  std::vector<std::string> sources;
  std::vector<Observation> observations;
  std::vector<Traces> traces = read_data(data, {family.counters}, context.err);
  for (ObservedTrace& trace : traces.front()) {
    sources.push_back(std::move(trace.source));
    observations.push_back(std::move(trace.observation));
  }
  const Exploration found = explore(family, observations, options);
  context.out << (json ? exploration_json(family, sources, found) : exploration_text(family, sources, found));

  if (!found.minimal.empty()) return ExitCode::kOk;
  const auto is_refuted = [](const Member& member) { return member.outcome == Outcome::kRefuted; };
  return std::all_of(found.members.begin(), found.members.end(), is_refuted) ? ExitCode::kAnswerIsNo
                                                                             : ExitCode::kNoAnswer;
}

}  // namespace vp::cone
