#include "platform/cli/doctor/sandbox.h"

#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/text.h"
#include "common/whole_file.h"

namespace vp::doctor {
namespace {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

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
  const bool succeeded = tool_succeeds(command, {}, path("output"));
  std::string output = read_bytes(path("output"));
  if (!succeeded) throw std::runtime_error(trim(output).empty() ? command.front() + " failed" : reason_in(output));
  return output;
}

std::string Sandbox::run_vp(ToolCommand arguments) const {
  const ScopedVariable cache("VP_CACHE_DIR", path("cache"));
  arguments.insert(arguments.begin(), program_file());
  return run(arguments);
}

}  // namespace vp::doctor
