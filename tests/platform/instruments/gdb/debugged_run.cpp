#include "tests/platform/instruments/gdb/debugged_run.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

namespace vp {
namespace {

std::FILE* open_gdb(const std::string& connect_command, const std::vector<std::string>& commands) {
  std::string line = "echo $$; exec timeout --foreground 100 " + connect_command + " -batch -nx";
  for (const std::string& command : commands) line += " -ex '" + command + "'";
  return popen((line + " 2>&1 </dev/null").c_str(), "r");  // NOLINT(cert-env33-c): it is meant for a shell.
}

}  // namespace

Gdb::Gdb(const std::string& connect_command, const std::vector<std::string>& commands)
    : pipe_(open_gdb(connect_command, commands), pclose) {
  std::array<char, 32> line{};
  if (!pipe_ || std::fgets(line.data(), line.size(), pipe_.get()) == nullptr) throw std::runtime_error("no shell");
  pid_ = std::stoi(line.data());
}

void Gdb::interrupt() const { kill(pid_, SIGINT); }

std::string Gdb::output() {
  std::string text;
  for (int character = 0; (character = std::fgetc(pipe_.get())) != EOF;) text += static_cast<char>(character);
  return text;
}

std::vector<std::string> DebuggedRun::completed(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--fidelity", GetParam(), "--out", "o"});
  if (std::ranges::count(arguments, "--program") != 0)
    arguments.insert(arguments.end(), {"--set", R"(core0.flags=["-O0"])"});
  return arguments;
}

std::string DebuggedRun::result(const std::string& field, const std::string& run) {
  return nlohmann::json::parse(read("o/results.json")).at("runs").at(run).at(field).dump();
}

testing::AssertionResult shows(const std::string& text, const std::vector<std::string>& pieces) {
  std::size_t from = 0;
  for (const std::string& piece : pieces) {
    const std::size_t found = text.find(piece, from);
    if (found == std::string::npos)
      return testing::AssertionFailure() << "no '" << piece << "' after byte " << from << " of\n" << text;
    from = found + piece.size();
  }
  return testing::AssertionSuccess();
}

}  // namespace vp
