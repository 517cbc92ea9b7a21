#include "platform/cli/doctor/sandbox.h"

#include <stdexcept>

#include "common/data_dir.h"
#include "common/text.h"
#include "common/whole_file.h"

namespace vp::doctor {
namespace {

std::string reason_in(std::string_view output) {
  constexpr std::string_view kMark = "error: ";
  const std::size_t mark = output.find(kMark);
  return first_line(mark == std::string_view::npos ? output : output.substr(mark + kMark.size()));
}

}  // namespace

std::string first_line(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  text = trim(text);
  return printable(text.substr(0, text.find('\n')), kLongest);
}

std::string Sandbox::write(std::string_view name, std::string_view content) const {
  write_whole_file(path(name), content);
  return path(name);
}

std::string Sandbox::run(const ToolCommand& command) const {
  const ProcessOutput printed = run_process(command, {.variables = {"VP_CACHE_DIR=" + path("cache")}});
  if (printed.succeeded) return printed.out;
  throw std::runtime_error(trim(printed.out).empty() ? command.front() + " failed" : reason_in(printed.out));
}

std::string Sandbox::run_vp(ToolCommand arguments) const {
  arguments.insert(arguments.begin(), program_file());
  return run(arguments);
}

}  // namespace vp::doctor
