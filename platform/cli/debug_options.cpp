#include "platform/cli/debug_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <system_error>

#include "common/input_error.h"
#include "common/loopback.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp {
namespace {

std::int64_t parse_up_to(std::int64_t max, std::string_view option, std::string_view text) {
  return std::get<std::int64_t>(integers(0, max).parse(option, text, {}));
}

// The run's own process opens it again.
void check_port(std::string_view option, std::optional<std::uint16_t> port) {
  try {
    if (port) listen_on_loopback(*port);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{} {}", option, error.what()),
                     {.hint = fmt::format("choose another port, or write {} 0 for any free one", option)});
  }
}

void check_debugger(const RunOptions& options, const std::vector<std::string>& watched) {
  const DebugConfig& debug = options.debug;
  if (options.both_fidelities) {
    throw InputError("a debugger serves one run, and --fidelity both makes two",
                     {.hint = "write --fidelity rtl or --fidelity fast"});
  }
  if (watched.size() > 1) {
    throw InputError(fmt::format("a debugger serves one run, and there are {}", watched.size()),
                     {.notes = {"the runs are: " + name_list(watched)}, .hint = "choose one with --run NAME"});
  }
  if (debug.gdb_port == debug.gdb_pe_port && debug.gdb_port != 0) {
    throw InputError("--gdb and --gdb-pe have the same port", {.hint = "give each a port of its own"});
  }
  check_port("--gdb", debug.gdb_port);
  check_port("--gdb-pe", debug.gdb_pe_port);
}

}  // namespace

CycleWindow parse_window(std::string_view option, std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const std::string example = fmt::format("write {} FROM:TO in cycles, as in {} 1000:2000", option, option);
  if (ends.size() != 2) {
    throw InputError(fmt::format("{} needs a window, not {}", option, in_quotes(text)), {.hint = example});
  }
  constexpr std::int64_t kLastCycle = std::numeric_limits<std::int64_t>::max();
  CycleWindow window;
  if (!ends[0].empty()) window.from = parse_up_to(kLastCycle, option, ends[0]);
  if (!ends[1].empty()) window.to = parse_up_to(kLastCycle, option, ends[1]);
  if (window.to <= window.from) {
    throw InputError(fmt::format("the window {} of {} has no cycle in it", text, option),
                     {.notes = {"it ends before the cycle TO"}, .hint = example});
  }
  return window;
}

std::uint16_t parse_port(std::string_view option, std::string_view text) {
  return static_cast<std::uint16_t>(parse_up_to(std::numeric_limits<std::uint16_t>::max(), option, text));
}

void apply_debug_options(const RunOptions& options, Experiment& experiment) {
  const std::vector<std::string>& named = options.overrides.selected_runs;
  std::vector<std::string> watched;
  for (ResolvedRun& run : experiment.runs) {
    if (!named.empty() && std::ranges::find(named, run.name) == named.end()) continue;
    run.config.debug = options.debug;
    watched.push_back(run.name);
  }
  if (options.debug.has_debugger()) check_debugger(options, watched);
}

}  // namespace vp
