#include "platform/experiment/sweep/run_book.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/digest.h"
#include "platform/report/results_json.h"
#include "platform/scenario/keys.h"
#include "platform/scenario/run_digest.h"

namespace vp::sweep {

std::string_view BookedRun::status() const {
  if (result) return to_string(result->status);
  return timed_out ? "timeout" : "fault";
}

const BookedRun& RunBook::add(const RunConfig& config) {
  Digest keys;
  for (const auto& [name, value] : key_values(config)) keys.add(name + '=' + to_toml(value));
  if (const auto known = by_keys_.find(keys.hex()); known != by_keys_.end()) return *known->second;

  const PreparedRun prepared = engine_.prepare(config);
  note(config, prepared);
  const std::string digest = digest_of(config, prepared);
  BookedRun*& run = by_content_[digest];
  if (run == nullptr) {
    run = &runs_.emplace_back(BookedRun{{config, digest, prepared.source_digest}});
    if (const std::optional<std::string> bytes = cache_.find(run->task)) {
      run->result.emplace(decode_result(*bytes)).reused = true;
      ++cached_;
    } else {
      waiting_.push_back(run);
    }
  }
  return *(by_keys_[keys.hex()] = run);
}

void RunBook::note(const RunConfig& config, const PreparedRun& prepared) {
  declared_.notices.insert(prepared.notices.begin(), prepared.notices.end());
  if (!prepared.replacement_notice.empty()) declared_.notices.insert(prepared.replacement_notice);
  declared_.parameters.insert(prepared.parameters.begin(), prepared.parameters.end());
  for (const auto& [name, words] : prepared.metrics) {
    for (std::size_t index = 0; index < words; ++index) {
      declared_.results.insert("metrics." + name + (words == 1 ? "" : fmt::format("[{}]", index)));
    }
  }
  if (config.profile.functions.empty()) return;
  RunReport profiled;
  for (const std::string& name : config.profile.names()) profiled.result.functions[name].worst_call_error.emplace();
  for (const auto& [path, value] : numeric_results(profiled)) {
    if (path.starts_with("functions.")) declared_.results.insert(path);
  }
}

void RunBook::simulate(const Executor& executor, SweepProgress& progress, std::size_t later) {
  std::vector<BookedRun*> runs = std::exchange(waiting_, {});
  if (runs.empty()) return;
  // An order that has nothing to do with the axes makes the first runs a fair sample, from which to tell the time left.
  std::ranges::sort(runs, {}, [](const BookedRun* run) -> const std::string& { return run->task.digest; });
  std::vector<const Task*> tasks;
  std::ranges::transform(runs, std::back_inserter(tasks), [](const BookedRun* run) { return &run->task; });
  const auto ended = [&](std::size_t index, const JobOutcome& outcome) {
    BookedRun& run = *runs.at(index);
    if (outcome.result) run.result = decode_result(*outcome.result);
    run.fault = outcome.fault;
    run.timed_out = outcome.timed_out;
    progress.ended(run.finished());
  };
  progress.expect(runs.size() + later);
  executor(tasks, {.ended = ended,
                   .running = [&progress](std::size_t count) { progress.running(count); },
                   .notice = [&progress](const std::string& text) { progress.notice(text); }});
}

}  // namespace vp::sweep
