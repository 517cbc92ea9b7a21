#include "platform/guest/toolchain.h"

#include <cstdio>
#include <cstdlib>

#include "common/digest.h"
#include "common/output_file.h"
#include "common/scratch_folder.h"

namespace vp {
namespace {

std::string state_of_tools(const ToolCommand& driver) {
  constexpr std::string_view kSpecs = "--specs=";
  ToolCommand questions = {"-print-prog-name=cc1", "-print-prog-name=as", "-print-prog-name=ld"};
  std::set<std::string> files;
  for (const std::string& option : driver) {
    if (!option.starts_with(kSpecs)) continue;
    const std::string file = option.substr(kSpecs.size());
    if (file.starts_with('/')) {
      files.insert(file);
    } else {
      questions.push_back("-print-file-name=" + file);
    }
  }
  for (const std::string& question : questions) {
    const std::string answer = run_tool({driver.front()}, {question}).out;
    files.insert(answer.substr(0, answer.find('\n')));
  }
  return state_of(files);
}

}  // namespace

std::string Toolchain::key_of(const BuildStep& step) {
  if (tools_.empty()) tools_ = state_of_tools(step.driver);
  Digest key = Digest().add(tools_);
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "SOURCE_DATE_EPOCH"}) {
    const char* value = std::getenv(variable);
    key.add(value != nullptr ? value : "");
  }
  ToolCommand command = step.driver;
  for (const std::string& argument : step.arguments) {
    if (!step.objects.contains(argument)) command.push_back(argument);
  }
  for (const std::string& argument : step.driver) key.add(argument);
  for (const std::string& argument : step.arguments) key.add(argument);
  for (const auto& [source, object] : step.objects) key.add(object);
  if (!step.is_users) return key.hex();
  // The headers of the last build say nothing of a new one that hides one of them, or that __has_include now finds.
  const std::string rules = run_tool(command, {"-M", "-MF", "-"}).out;
  // The compiler lists neither a precompiled header nor the one that it stands for.
  std::set<std::string> precompiled;
  for (const std::string& header : prerequisites(rules)) precompiled.insert(header + ".gch");
  return key.add(std::filesystem::current_path().native()).add(rules).add(state_of(precompiled)).hex();
}

std::optional<Build> Toolchain::run(const BuildStep& step) {
  const std::string key = key_of(step);
  if (std::optional<Build> cached = cache_.find(key)) {
    std::fputs(cached->messages.c_str(), stderr);
    return cached;
  }

  const ScratchFolder scratch;
  ToolCommand command = step.driver;
  for (const std::string& argument : step.arguments) {
    const auto object = step.objects.find(argument);
    command.push_back(argument);
    if (object == step.objects.end()) continue;
    command.back() = scratch.path() / (std::filesystem::path(argument).filename() += ".o");
    OutputFile file(command.back());
    file.write(object->second);
    file.close();
  }
  const std::filesystem::path output = scratch.path() / "program.elf";
  command.insert(command.end(), {"-o", output});
  TracedBuild traced = trace_build(command, step.flags, scratch.path());
  std::fputs(traced.messages.c_str(), stderr);
  if (!traced.succeeded) {
    scratch.blame_if_full(traced.messages);
    return std::nullopt;
  }
  if (key != key_of(step)) traced.inputs.reset();
  Build build{read_bytes(output), traced.messages};
  build.file = cache_.store(key, build, traced.inputs);
  return build;
}

}  // namespace vp
