#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <system_error>

#include "common/input_error.h"
#include "common/loopback.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/options.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

CycleWindow parse_window(std::string_view option, std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const std::string example = fmt::format("write {} FROM:TO in cycles, as in {} 1000:2000", option, option);
  if (ends.size() != 2) {
    throw InputError(fmt::format("{} needs a window, not {}", option, in_quotes(text)), {.hint = example});
  }
  constexpr ValueSpec kCycles = integers(0, INT64_MAX);
  CycleWindow window;
  if (!ends[0].empty()) window.from = std::get<std::int64_t>(kCycles.parse(option, ends[0], {}));
  if (!ends[1].empty()) window.to = std::get<std::int64_t>(kCycles.parse(option, ends[1], {}));
  if (window.to <= window.from) {
    throw InputError(fmt::format("the window {} of {} has no cycle in it", text, option),
                     {.notes = {"it ends before the cycle TO"}, .hint = example});
  }
  return window;
}

CommandLine::Reader read_window(std::optional<CycleWindow>& window) {
  return [&window](const std::string& option, const std::string& text) { window = parse_window(option, text); };
}

CommandLine::Reader read_log(std::vector<LogSetting>& settings) {
  return [&settings](const std::string& option, const std::string& text) {
    for (const std::string_view item : split(text, ',')) {
      const std::vector<std::string_view> parts = split(item, '=');
      const auto level = parts.size() == 2 ? std::ranges::find(kLogLevelNames, parts[1]) : kLogLevelNames.end();
      if (level == kLogLevelNames.end()) {
        throw InputError(fmt::format("{} needs BLOCK=LEVEL, not {}", option, in_quotes(item)),
                         {.notes = {fmt::format("the levels are: {}", fmt::join(kLogLevelNames, ", "))},
                          .hint = "write a list such as --log plic=debug,llc=info"});
      }
      settings.push_back({std::string(parts[0]), static_cast<LogLevel>(level - kLogLevelNames.begin())});
    }
  };
}

void check_logged_blocks(const std::vector<LogSetting>& settings, const Experiment& experiment) {
  std::set<std::string> blocks = {
      std::string(kAllBlocks), "apmu", "clint", "llc", "llc_counters", "mailbox", "plic", "rom", "uart"};
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) blocks.insert(fmt::format("evu{}", core));
  // A plug-in's block has the name of its range.
  for (const ResolvedRun& run : experiment.runs) {
    const Topology topology = topology_of(run.config);
    for (const AddressRange& range : topology.ranges()) {
      if (std::ranges::count(board_topology().ranges(), range.name, &AddressRange::name) == 0)
        blocks.insert(range.name);
    }
  }
  for (const LogSetting& setting : settings) {
    if (blocks.contains(setting.block)) continue;
    throw InputError("--log knows no block " + in_quotes(setting.block),
                     {.notes = {fmt::format("the blocks are: {}", fmt::join(blocks, ", "))},
                      .hint = did_you_mean(setting.block, {blocks.begin(), blocks.end()})});
  }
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

void check_one_run(const std::string& tool, bool both_fidelities, const std::vector<std::string>& watched) {
  if (both_fidelities) {
    throw InputError(tool + " serves one run, and --fidelity both makes two",
                     {.hint = "write --fidelity rtl or --fidelity fast"});
  }
  if (watched.size() > 1) {
    throw InputError(fmt::format("{} serves one run, and there are {}", tool, watched.size()),
                     {.notes = {"the runs are: " + name_list(watched)}, .hint = "choose one with --run NAME"});
  }
}

void check_debugger(const DebugConfig& debug) {
  if (debug.gdb_port == debug.gdb_pe_port && debug.gdb_port != 0) {
    throw InputError("--gdb and --gdb-pe have the same port", {.hint = "give each a port of its own"});
  }
  check_port("--gdb", debug.gdb_port);
  check_port("--gdb-pe", debug.gdb_pe_port);
}

}  // namespace

void declare_debug_options(CommandLine& line, DebugConfig& debug) {
  line.flag("--console", debug.console, "Send standard input to the UART; Ctrl-] leaves");
  line.option("--gdb", "PORT", read_integer(debug.gdb_port, 0, UINT16_MAX),
              "Wait for GDB on this loopback port, and serve the harts");
  line.option("--gdb-pe", "PORT", read_integer(debug.gdb_pe_port, 0, UINT16_MAX), "The same for the PE");
  line.option("--trace", "[FROM:TO]", read_window(debug.trace), "Write each instruction of the harts and the PE", ":");
  line.option("--timeline", "[FROM:TO]", read_window(debug.timeline), "Write timeline.json for Perfetto", ":");
  line.option("--wave", "FROM:TO", read_window(debug.wave), "Write these cycles to wave.fst for GTKWave");
  line.option("--log", "BLOCK=LEVEL", read_log(debug.log), "Show register accesses, as in plic=debug,llc=info");
}

void apply_debug_options(const DebugConfig& debug, const std::vector<std::string>& named, bool both_fidelities,
                         Experiment& experiment) {
  std::vector<std::string> watched;
  for (ResolvedRun& run : experiment.runs) {
    if (!named.empty() && std::ranges::find(named, run.name) == named.end()) continue;
    run.config.debug = debug;
    run.config.debug.run_name = run.name;
    watched.push_back(run.name);
  }
  if (!debug.log.empty()) check_logged_blocks(debug.log, experiment);
  if (debug.is_interactive()) check_one_run(debug.console ? "--console" : "a debugger", both_fidelities, watched);
  if (debug.has_debugger()) check_debugger(debug);
}

}  // namespace vp
