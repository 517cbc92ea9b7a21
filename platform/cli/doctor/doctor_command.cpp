#include "platform/cli/command.h"

#include <fmt/format.h>

#include <map>
#include <optional>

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

class Examination {
 public:
  explicit Examination(std::ostream& out) : out_(out) {}

  void run(const doctor::Check& check) {
    for (const std::string& need : check.needs) {
      if (!blamed_.contains(need)) continue;
      blamed_[check.name] = blamed_[need];
      show("untried", check.name, "needs: " + blamed_[need]);
      return;
    }
    try {
      show("ok", check.name, check.run());
    } catch (const std::exception& error) {
      blamed_[check.name] = check.name;
      if (check.required) missing_.push_back(check.name);
      show(check.required ? "MISSING" : "absent", check.name, error.what());
      show("", "", "fix: " + check.fix);
    }
  }

  /// The required checks that failed.
  const std::vector<std::string>& missing() const { return missing_; }

 private:
  void show(std::string_view state, std::string_view name, std::string_view detail) {
    out_ << fmt::format("  {:<9}{:<21}{}\n", state, name, detail) << std::flush;
  }

  std::ostream& out_;
  /// For each check that did not pass, the one that failed.
  std::map<std::string, std::string> blamed_;
  std::vector<std::string> missing_;
};

}  // namespace

ExitCode doctor_command(const Arguments& arguments, const Context& context) {
  if (arguments == Arguments{"--help"} || arguments == Arguments{"-h"}) {
    context.out << kDoctorHelp;
    return ExitCode::kOk;
  }
  if (!arguments.empty()) {
    throw InputError("unexpected argument " + in_quotes(arguments.front()), {.hint = "'vp doctor' takes no arguments"});
  }

  Examination examination(context.out);
  std::optional<bool> section;
  for (const doctor::Check& check : doctor::all_checks(context.simulator.has_rtl)) {
    if (section != check.required) context.out << (check.required ? "Required to run\n" : "Optional\n");
    section = check.required;
    examination.run(check);
  }
  if (examination.missing().empty()) {
    context.out << "\nAll that a run requires works.\n";
    return ExitCode::kOk;
  }
  context.out << fmt::format("\nRequired, and missing: {}.\n", fmt::join(examination.missing(), ", "));
  return ExitCode::kAnswerIsNo;
}

}  // namespace vp
