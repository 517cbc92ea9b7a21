#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/command_line.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/cli/options.h"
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
  if (!matters) {
    origin.fail(fmt::format("the flags of {} do not follow {}", target, key.name),
                "a core takes its coreN.heap_bytes and coreN.isa, and the PE the apmu.* keys");
  }
  key.set(config, key.domain.parse(key.name, assignment.substr(equals + 1), origin));
}

CompileJob job_for(const std::string& target, std::optional<unsigned> harts, const Arguments& assignments) {
  const std::vector<std::string> targets = {"core0", "core1", "core2", "core3", "pe"};
  const auto found = std::ranges::find(targets, target);
  if (found == targets.end()) {
    throw InputError("there is no processor " + in_quotes(target), {.hint = "name one of " + name_list(targets)});
  }
  if (harts && target != "core0") {
    throw InputError("--harts goes only with core0", {.hint = "several harts share a program only under --program"});
  }
  RunConfig config;
  config.bare_harts = harts.value_or(0);
  for (const std::string& assignment : assignments) set_key(assignment, target, config);
  if (target == "pe") return firmware_job(config);
  const auto hart = static_cast<unsigned>(found - targets.begin());
  const Address base = VP_DRAM_BASE + hart * kProgramBytes;
  if (base + room_for(config.cores[hart]) > kStubBase) {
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
  line.argument("PROCESSOR", target, "core0 to core3, or pe");
  line.flag("--cflags", compile, "Those to compile C, C++ and assembly");
  line.flag("--ldflags", link, "Those to link, with the SDK's start-up code and library");
  line.option("--harts", "N", read_integer(harts, 1, VP_NUM_CORES), "For core0: how many harts will run the program");
  line.repeated("--set", "KEY=VALUE", assignments,
                "The core's heap_bytes or isa, or for the PE an apmu.* key; may repeat");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const BuildFlags flags = build_flags(job_for(target, harts, assignments));
  std::vector<std::string> words = compile && !link ? flags.compile : flags.link;
  for (std::string& word : words) word = shell_word(word);
  context.out << fmt::format("{}\n", fmt::join(words, " "));
  return ExitCode::kOk;
}

}  // namespace vp
