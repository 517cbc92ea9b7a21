#include "platform/experiment/sweep/slurm_task.h"

#include <nlohmann/json.hpp>

#include "common/digest.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "platform/experiment/sweep/local_executor.h"
#include "platform/scenario/keys.h"

namespace vp::sweep {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int kTaskFormat = 1;

// CBOR, since a path need not be UTF-8.
void write_message(const fs::path& file, json message) {
  message["format"] = kTaskFormat;
  std::string bytes;
  json::to_cbor(message, bytes);
  write_whole_file(file, bytes);
}

std::optional<json> read_message(const fs::path& file) {
  json message = json::from_cbor(read_bytes(file), /*strict=*/true, /*allow_exceptions=*/false);
  if (!message.contains("format") || message["format"] != kTaskFormat) return std::nullopt;
  return message;
}

Task task_from(const json& message) {
  Task task{.digest = message.at("digest"), .source_digest = message.at("source_digest")};
  for (const auto& entry : message.at("keys").items()) {
    std::visit([&entry](auto* field) { entry.value().get_to(*field); },
               require_key(entry.key(), {}).field(task.config));
  }
  return task;
}

}  // namespace

void write_task(const fs::path& file, const Task& task, const RunCache& cache, double timeout_seconds) {
  RunConfig config = task.config;
  json keys;
  for (const auto& [name, value] : key_values(config)) {
    keys[name] = std::visit([](const auto* field) { return json(*field); }, find_key(name)->field(config));
  }
  write_message(file, {{"keys", keys},
                       {"digest", task.digest},
                       {"source_digest", task.source_digest},
                       {"working_folder", fs::current_path().string()},
                       {"cache", cache.folder().string()},
                       {"cache_answers", cache.answers()},
                       {"timeout_seconds", timeout_seconds}});
}

void serve_task(const fs::path& file, const Engine& engine) {
  const std::optional<json> message = read_message(file);
  if (!message) {
    throw InputError(
        "this is not a task of a sweep",
        {.where = file.string(), .hint = "--task is for the jobs that 'vp sweep --executor slurm' submits"});
  }
  const fs::path outcome_file = fs::absolute(file).parent_path() / kOutcomesFolder / file.filename();
  fs::current_path(message->at("working_folder").get<std::string>());
  const Task task = task_from(*message);
  const RunCache cache(message->at("cache").get<std::string>(), message->at("cache_answers"));
  const StopSignals signals;
  const ScratchFolder scratch;
  const auto leave = [&outcome_file](std::size_t /*task*/, const JobOutcome& outcome) {
    json reply = {{"fault", outcome.fault}, {"timed_out", outcome.timed_out}};
    if (outcome.result) reply["result"] = json::binary({outcome.result->begin(), outcome.result->end()});
    write_message(outcome_file, reply);
  };
  local_executor(engine, cache, {1, message->at("timeout_seconds"), scratch.path()}, signals)(
      {&task}, {.ended = leave, .running = [](std::size_t) {}, .notice = {}});
}

std::optional<JobOutcome> read_outcome(const fs::path& file) {
  const std::optional<json> message = read_message(file);
  if (!message) return std::nullopt;
  JobOutcome outcome{.fault = message->at("fault"), .timed_out = message->at("timed_out")};
  if (message->contains("result")) {
    const json::binary_t& bytes = message->at("result").get_binary();
    outcome.result.emplace(bytes.begin(), bytes.end());
  }
  return outcome;
}

}  // namespace vp::sweep
