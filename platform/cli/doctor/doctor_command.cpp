#include "platform/cli/command.h"

#include <fmt/format.h>

#include <map>
#include <optional>

#include <algorithm>
#include "common/input_error.h"
#include "common/text.h"
#include "platform/cli/doctor/checks.h"

namespace vp {
namespace {

constexpr const char* kDoctorHelp = R"(Usage: vp doctor

Tries what vp needs: it compiles a small program, simulates it, and runs the optional tools. It names what is
missing and the fix, with Debian's names for packages, and changes nothing.

Exit codes: 0 all that is required works, 1 something required is missing.
)";

/// Returns the required checks that failed.
std::vector<std::string> examine(const std::vector<doctor::Check>& checks, std::ostream& out) {
  const auto show = [&out](std::string_view state, std::string_view name, std::string_view detail) {
    out << fmt::format("  {:<9}{:<21}{}\n", state, name, detail) << std::flush;
  };
  // For each check that did not pass, the one that failed.
  std::map<std::string, std::string> blamed;
  std::vector<std::string> missing;
  std::optional<bool> section;
  for (const doctor::Check& check : checks) {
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

  const std::vector<std::string> missing = examine(doctor::all_checks(context.simulator.has_rtl), context.out);
  if (missing.empty()) {
    context.out << "\nAll that a run requires works.\n";
    return ExitCode::kOk;
  }
  context.out << fmt::format("\nRequired, and missing: {}.\n", fmt::join(missing, ", "));
  return ExitCode::kAnswerIsNo;
}

}  // namespace vp
