#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/data_dir.h"
#include "common/shell.h"
#include "common/text.h"
#include "platform/cli/command.h"
#include "platform/report/html/html.h"

namespace vp {

std::string pasteable_word(std::string_view text) {
  // Control characters and stray bytes would not survive JSON, a page and the clipboard.
  if (html::as_utf8(text) == text && printable(text, text.size()) == text) return shell_word(text);
  std::string word = "$'";
  for (const char byte : text) {
    if (byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\') {
      word += byte;
    } else {
      word += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    }
  }
  return word + '\'';
}

std::string reproducing_command(const Arguments& arguments, const Overrides& overrides) {
  constexpr std::array<std::string_view, 12> kIncidental = {"--out",      "--jobs",   "--quiet",      "--no-cache",
                                                            "--gdb",      "--gdb-pe", "--log",        "--cache",
                                                            "--executor", "--slurm",  "--array-size", "--retries"};
  std::string command = is_installed() ? "vp" : "./vp";
  bool is_kept = true;
  for (const std::string& argument : arguments) {
    // No value begins like an option, so a value goes with the option before it.
    if (argument.starts_with("--")) is_kept = std::ranges::count(kIncidental, split(argument, '=').front()) == 0;
    if (is_kept) command += ' ' + pasteable_word(argument);
  }
  // A build with the RTL has another default.
  return overrides.has_rtl || overrides.fidelity ? command : command + " --fidelity fast";
}

}  // namespace vp
