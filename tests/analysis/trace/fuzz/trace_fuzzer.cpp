// Any bytes give samples that agree with the reader's own summary, or an InputError that says what to do.

#include <cstdint>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "analysis/trace/read_trace.h"
#include "common/input_error.h"

namespace {

void read_input(const std::string& text, const std::vector<std::string>& map, const std::optional<std::string>& by) {
  const std::vector<std::string> counters = {"cycles", "loads", "task_clock"};
  std::istringstream bytes(text);
  std::map<std::string, std::uint64_t> samples;
  std::vector<bool> measured(counters.size());
  const auto sink_for = [&](const std::string& workload) {
    return [&, workload](vp::cone::Sample sample) {
      if (sample.size() != counters.size()) std::abort();
      for (std::size_t i = 0; i < sample.size(); ++i) measured[i] = measured[i] || sample[i].has_value();
      ++samples[workload];
    };
  };
  try {
    const std::vector<vp::cone::TraceInfo> traces =
        vp::cone::read_workloads(bytes, "input", counters, vp::cone::parse_event_map(map, counters), {by, sink_for});
    if (samples.empty()) std::abort();
    for (const vp::cone::TraceInfo& info : traces) {
      if (info.samples != samples[info.workload]) std::abort();
      for (std::size_t i = 0; i < counters.size(); ++i) {
        if (measured[i] && info.events.at(i).empty()) std::abort();
      }
    }
  } catch (const vp::InputError& error) {
    if (!error.details().where.starts_with("input") || error.details().hint.empty()) std::abort();
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  read_input(text, {}, std::nullopt);
  read_input(text, {"task_clock=cycles - 2*loads"}, std::nullopt);
  read_input(text, {}, "workload");
  return 0;
}
