#include "common/digest.h"
#include "common/json.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "platform/experiment/executor.h"
#include "platform/experiment/slurm/executor.h"
#include "platform/instruments/plugins/load.h"
#include "platform/scenario/keys.h"

namespace vp::slurm {
namespace {

namespace fs = std::filesystem;

constexpr int kTaskFormat = 1;

// CBOR, since neither a path nor a result need be UTF-8.
void write_message(const fs::path& file, Json message) {
  message["format"] = kTaskFormat;
  std::string bytes;
  Json::to_cbor(message, bytes);
  write_whole_file(file, bytes);
}

std::optional<Json> read_message(const fs::path& file) {
  Json message = Json::from_cbor(read_bytes(file), /*strict=*/true, /*allow_exceptions=*/false);
  if (!message.contains("format") || message["format"] != kTaskFormat) return std::nullopt;
  return message;
}

Task task_from(const Json& message) {
  for (const auto& plugin : message.at("plugins").items()) load_plugin(plugin.key(), plugin.value(), {});
  Task task{.digest = message.at("digest"), .source_digest = message.at("source_digest")};
  for (const auto& entry : message.at("keys").items()) {
    std::visit([&entry](auto* field) { entry.value().get_to(*field); },
               require_key(entry.key(), {}).field(task.config));
  }
  return task;
}

}  // namespace

void write_task(const fs::path& file, const Task& task, const RunStore& store, double timeout_seconds) {
  RunConfig config = task.config;
  Json keys;
  for (const auto& [name, value] : key_values(config)) {
    keys[name] = std::visit([](const auto* field) { return Json(*field); }, find_key(name)->field(config));
  }
  write_message(file, {{"keys", keys},
                       {"plugins", plugin_libraries()},
                       {"digest", task.digest},
                       {"source_digest", task.source_digest},
                       {"working_folder", fs::current_path().string()},
                       {"cache", store.folder().string()},
                       {"cache_answers", store.answers()},
                       {"timeout_seconds", timeout_seconds}});
}

void serve_task(const fs::path& file, const Simulator& simulator, const Terminal& terminal) {
  const std::optional<Json> message = read_message(file);
  if (!message) {
    throw InputError(
        "this is not a task of a sweep",
        {.where = file.string(), .hint = "--task is for the jobs that 'vp sweep --executor slurm' submits"});
  }
  const fs::path outcome_file = fs::absolute(file).parent_path() / kOutcomesFolder / file.filename();
  fs::current_path(message->at("working_folder").get<std::string>());
  Task task = task_from(*message);
  task.prepare = simulator.make_preparer();
  const RunStore store(message->at("cache").get<std::string>(), message->at("cache_answers"));
  const StopSignals signals;
  const ScratchFolder scratch;
  Progress unheard(terminal);
  local_executor(simulator, store, {1, message->at("timeout_seconds"), scratch.path()}, signals)({&task}, unheard);
  Json reply = {{"fault", task.fault}, {"timed_out", task.timed_out}};
  if (task.result) reply["result"] = encode_result(*task.result);
  write_message(outcome_file, reply);
}

std::optional<JobOutcome> read_outcome(const fs::path& file) {
  const std::optional<Json> message = read_message(file);
  if (!message) return std::nullopt;
  JobOutcome outcome{.fault = message->at("fault"), .timed_out = message->at("timed_out")};
  if (message->contains("result")) outcome.result = message->at("result").get<std::string>();
  return outcome;
}

}  // namespace vp::slurm
