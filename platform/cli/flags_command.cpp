#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/command_line.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/options.h"
#include "platform/scenario/core_count.h"
#include "platform/scenario/keys.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/firmware.h"

namespace vp {
namespace {

void set_key(const std::string& assignment, const std::string& target, RunConfig& config) {
  const Origin origin{.option = "--set " + assignment};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) origin.fail("--set needs a key and a value", "write KEY=VALUE");
  const Key& key = require_key(trim(std::string_view(assignment).substr(0, equals)), origin);
  const bool matters = target == "pe" ? key.name.starts_with("apmu.")
                                      : key.name == target + ".heap_bytes" || key.name == target + ".isa";
  if (!matters && !key.name.starts_with("soc.")) {
    origin.fail(fmt::format("the flags of {} do not follow {}", target, key.name),
                "a core takes its coreN.heap_bytes and coreN.isa, the PE the apmu.* keys, and both the soc.* keys");
  }
  key.set(config, key.domain.parse(key.name, assignment.substr(equals + 1), origin));
}

CompileJob job_for(const std::string& target, std::optional<unsigned> harts, const Arguments& assignments) {
  RunConfig config;
  for (const std::string& assignment : assignments) set_key(assignment, target, config);
  std::vector<std::string> targets;
  for (unsigned core = 0; core < config.soc.cores; ++core) targets.push_back(fmt::format("core{}", core));
  targets.emplace_back("pe");
  const auto found = std::ranges::find(targets, target);
  if (found == targets.end()) {
    throw InputError("there is no processor " + in_quotes(target), {.hint = "name one of " + name_list(targets)});
  }
  if (harts && target != "core0") {
    throw InputError("--harts goes only with core0", {.hint = "several harts share a program only under --program"});
  }
  config.bare_harts = harts.value_or(0);
  check_harts_exist(config);
  if (target == "pe") return firmware_job(config);
  const auto hart = static_cast<unsigned>(found - targets.begin());
  const Address base = VP_DRAM_BASE + hart * slot_bytes(config);
  if (base + room_for(config, config.cores[hart]) > kStubBase) {
    throw InputError(fmt::format("DRAM has no room for such a heap above the memory of {}", target),
                     {.hint = "lower heap_bytes, or build for a lower core"});
  }
  return program_job(config, hart, base);
}

}  // namespace

ExitCode flags_command(const Arguments& arguments, const Context& context) {
  std::string target;
  bool compile = false;
  bool link = false;
  std::optional<unsigned> harts;
  Arguments assignments;
  CommandLine line("vp flags", "PROCESSOR [OPTIONS]",
                   "Prints the flags with which riscv64-unknown-elf-gcc builds against the SDK; by default, all.");
  line.argument("PROCESSOR", target, "A core, such as core0, or pe");
  line.flag("--cflags", compile, "Those to compile C, C++ and assembly");
  line.flag("--ldflags", link, "Those to link, with the SDK's start-up code and library");
  line.option("--harts", "N", read_integer(harts, 1, VP_MAX_CORES), "For core0: how many harts will run the program");
  line.repeated("--set", "KEY=VALUE", assignments,
                "The core's heap_bytes or isa, the PE's apmu.*, or soc.*; may repeat");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const BuildFlags flags = build_flags(job_for(target, harts, assignments));
  std::vector<std::string> words = compile && !link ? flags.compile : flags.link;
  for (std::string& word : words) word = pasteable_word(word);
  context.out << fmt::format("{}\n", fmt::join(words, " "));
  return ExitCode::kOk;
}

}  // namespace vp
