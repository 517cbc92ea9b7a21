// Any bytes give samples that agree with the reader's own summary, or an InputError that says what to do.

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "analysis/trace/read_trace.h"
#include "common/input_error.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<std::string> counters = {"cycles", "loads", "task_clock"};
  std::istringstream bytes(std::string(data, data + size));
  std::uint64_t samples = 0;
  std::vector<bool> measured(counters.size());
  try {
    const vp::cone::TraceInfo info = vp::cone::read_trace(bytes, "input", counters, {}, [&](vp::cone::Sample sample) {
      if (sample.size() != counters.size()) std::abort();
      for (std::size_t i = 0; i < sample.size(); ++i) measured[i] = measured[i] || sample[i].has_value();
      ++samples;
    });
    if (samples == 0 || info.samples != samples) std::abort();
    for (std::size_t i = 0; i < counters.size(); ++i) {
      if (measured[i] && info.events.at(i).empty()) std::abort();
    }
  } catch (const vp::InputError& error) {
    if (!error.details().where.starts_with("input") || error.details().hint.empty()) std::abort();
  }
  return 0;
}
