#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/cache_dir.h"
#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/process.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/cli/command.h"
#include "platform/guest/compiler.h"
#include "platform/report/html/html.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

/// Something that vp needs, and a way to find out whether it works here.
struct Check {
  std::string name;
  bool required = false;
  /// Earlier checks, without which this one would fail for their reason.
  std::vector<std::string> needs;
  std::string fix;
  /// Returns what it found, or throws the reason why not.
  std::function<std::string()> run;
};

constexpr const char* kData = "Data folder";
constexpr const char* kScratch = "Temporary folder";
constexpr const char* kCompiler = "RISC-V compiler";
constexpr const char* kLibrary = "picolibc";
constexpr const char* kSimulation = "Simulation";
constexpr const char* kRtl = "RTL";
constexpr const char* kWaves = "Waveforms";

constexpr const char* kProgram = R"(#include <stdio.h>
int main(void) {
  volatile int six = 6;
  printf("product %d\n", six * 7);
}
)";
constexpr const char* kFirmware = R"(#include <vp/pe.h>
static void start(struct VpComponent* self) {}
VP_COMPONENT(idle, 1) = {.on_start = start};
)";

std::string first_line(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  text = trim(text);
  return printable(text.substr(0, text.find('\n')), kLongest);
}

/// A scratch folder in which to try programs. A failure throws, with the line of their output that best tells why.
class Sandbox {
 public:
  std::string path(std::string_view name) const { return folder_.path() / name; }

  std::string write(std::string_view name, std::string_view content) const {
    write_whole_file(path(name), content);
    return path(name);
  }

  /// Returns all that the command printed. The cache is empty, so that vp has to compile.
  std::string run(const ToolCommand& command) const {
    constexpr std::string_view kMark = "error: ";
    const ProcessOutput printed = run_process(command, {.variables = {"VP_CACHE_DIR=" + path("cache")}});
    if (printed.succeeded) return printed.out;
    const std::size_t mark = printed.out.find(kMark);
    const std::string reason = first_line(printed.out.substr(mark == std::string::npos ? 0 : mark + kMark.size()));
    throw std::runtime_error(reason.empty() ? command.front() + " failed" : reason);
  }

 private:
  ScratchFolder folder_;
};

void require_file(const fs::path& file) {
  if (read_bytes(file).empty()) throw std::runtime_error("cannot read " + file.string());
}

std::string try_data() {
  for (const char* file :
       {"firmware/sdk/host.ld", "firmware/sdk/include/vp/regs.h", "firmware/host/stub.c", "firmware/pe/token_bucket.c",
        "scenarios/memreg_25pct.toml", "analysis/models/memory_path.fdl"}) {
    require_file(data_dir() / file);
  }
  html::Page("", {}).render();
  return data_dir();
}

std::string try_scratch() { return fs::path(Sandbox().write("file", "text")).parent_path().parent_path(); }

/// For both processors, since each has libraries of its own. Returns the compiler's name.
std::string compile_for_both(std::string_view source, const char* flag) {
  const Sandbox sandbox;
  ToolCommand command;
  for (const Processor processor : {Processor::kCore, Processor::kPe}) {
    const std::string compiler = compiler_command(processor);
    command.clear();
    for (const std::string_view word : split(compiler, ' ')) command.emplace_back(word);
    command.insert(command.end(), {flag, sandbox.write("check.c", source), "-o", sandbox.path("check")});
    sandbox.run(command);
  }
  return command.front();
}

std::string try_compiler() {
  return first_line(Sandbox().run({compile_for_both("int twice(int x) { return 2 * x; }\n", "-c"), "--version"}));
}

std::string try_library() {
  compile_for_both("#include <stdlib.h>\nint main(int n, char** words) { return atoi(words[n]); }\n",
                   "--specs=picolibc.specs");
  return "links for the cores and the PE";
}

void simulate_program(const char* fidelity, const ToolCommand& options, const char* expected_file) {
  const Sandbox sandbox;
  ToolCommand arguments = {program_file(), "--program",         sandbox.write("check.c", kProgram),
                           "--out",        sandbox.path("out"), "--quiet"};
  arguments.insert(arguments.end(), {"--pe", sandbox.write("idle.c", kFirmware), "--fidelity", fidelity});
  arguments.insert(arguments.end(), options.begin(), options.end());
  if (sandbox.run(arguments).find("product 42") == std::string::npos) {
    throw std::runtime_error("a small program gave the wrong answer");
  }
  require_file(fs::path(sandbox.path("out")) / expected_file);
}

std::string try_simulation(const char* fidelity) {
  simulate_program(fidelity, {}, "report.html");
  return fmt::format("a C program and firmware run on --fidelity {}", fidelity);
}

std::string try_waves(const char* fidelity) {
  simulate_program(fidelity, {"--wave", "0:20"}, "main/wave.fst");
  return fmt::format("--wave works on --fidelity {}", fidelity);
}

std::string try_graphviz() {
  const Sandbox sandbox;
  sandbox.run(
      {program_file(), "cone", "draw", data_dir() / "analysis/models/tutorial.fdl", "-o", sandbox.path("model.svg")});
  require_file(sandbox.path("model.svg"));
  return "'vp cone draw' makes SVG";
}

std::string try_gdb() {
  return first_line(
      Sandbox().run({"gdb-multiarch", "-nx", "-batch", "-ex", "show version", "-ex", "set architecture riscv:rv64"}));
}

// Slurm's commands look for their controller before all else, which may take long. So this one is not run.
std::string find_slurm() {
  if (const std::string sbatch = find_on_path("sbatch"); !sbatch.empty()) return sbatch + "; no job was submitted";
  throw std::runtime_error("sbatch is not on the PATH");
}

std::string try_cache() {
  const fs::path folder = cache_dir("builds");
  std::error_code ignored;  // If this fails, so does the writing.
  fs::create_directories(folder, ignored);
  if (folder.empty() || !put_entry(folder / "check", "check"))
    throw std::runtime_error("nothing can be stored, so each run compiles its programs again");
  fs::remove(folder / "check");
  return fs::absolute(folder).parent_path();
}

std::string try_working_folder() {
  const fs::path out = fs::current_path() / "out";
  const fs::path nearest = fs::exists(out) ? out : out.parent_path();
  if (access((nearest / "").c_str(), W_OK | X_OK) == 0) return out;
  throw std::runtime_error(fmt::format("cannot write to {}: {}", nearest.string(), std::strerror(errno)));
}

/// The required ones come first.
std::vector<Check> all_checks(bool has_rtl) {
  const std::string restore = is_installed() ? "install vp again, and keep its bin/ and share/ together"
                                             : "restore the checkout's files, and run scripts/setup";
  const auto try_rtl = [has_rtl] {
    if (!has_rtl) throw std::runtime_error("this build has only --fidelity fast");
    return try_simulation("rtl");
  };
  return {
      {kData, true, {}, restore, try_data},
      {kScratch, true, {}, "set TMPDIR to a folder that you can write to", try_scratch},
      {kCompiler, true, {kScratch}, "install gcc-riscv64-unknown-elf", try_compiler},
      {kLibrary, true, {kCompiler}, "install picolibc-riscv64-unknown-elf", try_library},
      {kSimulation, true, {kData, kLibrary}, restore, [] { return try_simulation("fast"); }},
      {kRtl, false, {kSimulation}, how_to_add_rtl(), try_rtl},
      {kWaves, false, {kSimulation}, "install gtkwave", [] { return try_waves("fast"); }},
      {"Waveforms of the RTL",
       false,
       {kRtl, kWaves},
       is_installed() ? "install vp again, and keep vp-wave beside it" : "none: ./vp builds it when --wave needs it",
       [] { return try_waves("rtl"); }},
      {"Graphviz", false, {kData, kScratch}, "install graphviz, to draw models", try_graphviz},
      {"GDB", false, {kScratch}, "install gdb-multiarch, to debug with --gdb and --gdb-pe", try_gdb},
      {"Slurm", false, {}, "install slurm-client, to run sweeps on a cluster", find_slurm},
      {"Cache folder", false, {kScratch}, "set VP_CACHE_DIR to a folder that you can write to", try_cache},
      {"Results folder", false, {}, "work in a folder of your own, or give --out", try_working_folder},
  };
}

constexpr const char* kDoctorHelp = R"(Usage: vp doctor

Tries what vp needs: it compiles a small program, simulates it, and runs the optional tools. It names what is
missing and the fix, with Debian's names for packages, and changes nothing.

Exit codes: 0 all that is required works, 1 something required is missing.
)";

/// Returns the required checks that failed.
std::vector<std::string> examine(const std::vector<Check>& checks, std::ostream& out) {
  const auto show = [&out](std::string_view state, std::string_view name, std::string_view detail) {
    out << fmt::format("  {:<9}{:<21}{}\n", state, name, detail) << std::flush;
  };
  // For each check that did not pass, the one that failed.
  std::map<std::string, std::string> blamed;
  std::vector<std::string> missing;
  std::optional<bool> section;
  for (const Check& check : checks) {
    if (section != check.required) out << (check.required ? "Required to run\n" : "Optional\n");
    section = check.required;
    const auto need = std::ranges::find_if(check.needs, [&](const std::string& name) { return blamed.contains(name); });
    if (need != check.needs.end()) {
      blamed[check.name] = blamed[*need];
      show("untried", check.name, "needs: " + blamed[*need]);
      continue;
    }
    try {
      show("ok", check.name, check.run());
    } catch (const std::exception& error) {
      blamed[check.name] = check.name;
      if (check.required) missing.push_back(check.name);
      show(check.required ? "MISSING" : "absent", check.name, error.what());
      show("", "", "fix: " + check.fix);
    }
  }
  return missing;
}

}  // namespace

ExitCode doctor_command(const Arguments& arguments, const Context& context) {
  if (arguments == Arguments{"--help"} || arguments == Arguments{"-h"}) {
    context.out << kDoctorHelp;
    return ExitCode::kOk;
  }
  if (!arguments.empty()) {
    throw InputError("unexpected argument " + in_quotes(arguments.front()), {.hint = "'vp doctor' takes no arguments"});
  }

  const std::vector<std::string> missing = examine(all_checks(context.simulator.has_rtl), context.out);
  if (missing.empty()) {
    context.out << "\nAll that a run requires works.\n";
    return ExitCode::kOk;
  }
  context.out << fmt::format("\nRequired, and missing: {}.\n", fmt::join(missing, ", "));
  return ExitCode::kAnswerIsNo;
}

}  // namespace vp
