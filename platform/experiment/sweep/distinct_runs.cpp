#include "platform/experiment/sweep/distinct_runs.h"

#include <algorithm>

#include "common/digest.h"
#include "platform/experiment/declarations.h"
#include "platform/report/results_json.h"
#include "platform/scenario/keys.h"
#include "platform/scenario/run_digest.h"

namespace vp::sweep {

const Task& DistinctRuns::add(const RunConfig& config) {
  Digest keys;
  for (const auto& [name, value] : key_values(config)) keys.add(name + '=' + to_toml(value));
  if (const auto known = by_keys_.find(keys.hex()); known != by_keys_.end()) return *known->second;

  const PreparedRun prepared = prepare_(config);
  note(prepared);
  const std::string digest = digest_of(config, prepared);
  Task*& run = by_content_[digest];
  if (run == nullptr) {
    run = &runs_.emplace_back(Task{config, digest, prepared.source_digest, std::ref(prepare_)});
    run->result = store_.find(*run);
    if (run->result) {
      ++cached_;
    } else {
      waiting_.push_back(run);
    }
  }
  return *(by_keys_[keys.hex()] = run);
}

void DistinctRuns::note(const PreparedRun& prepared) {
  declared_.notices.insert(prepared.notices.begin(), prepared.notices.end());
  if (!prepared.replacement_notice.empty()) declared_.notices.insert(prepared.replacement_notice);
  declared_.parameters.insert(prepared.parameters.begin(), prepared.parameters.end());
  declared_.results.insert(prepared.figures.begin(), prepared.figures.end());
}

void DistinctRuns::simulate(const Executor& executor, SweepProgress& progress, std::size_t later) {
  std::vector<Task*> runs = std::exchange(waiting_, {});
  if (runs.empty()) return;
  // An order that has nothing to do with the axes makes the first runs a fair sample, from which to tell the time left.
  std::ranges::sort(runs, {}, &Task::digest);
  progress.expect(runs.size() + later);
  executor(runs, progress);
}

}  // namespace vp::sweep
