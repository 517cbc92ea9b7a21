#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

#include "analysis/trace/event_map.h"
#include "analysis/trace/sample.h"

namespace vp::cone {

/// What reading a trace showed, apart from its samples.
struct TraceInfo {
  /// "table", "perf text", "perf CSV" or "perf JSON".
  std::string format;
  std::uint64_t samples = 0;
  /// For each counter, the name that the data give it; empty if they lack it.
  std::vector<std::string> events;
  /// What was skipped, rounded or assumed, for the user to see.
  std::vector<std::string> warnings;
  Noise noise{};
};

/// Streams a table or the output of `perf stat`, told apart by content, into `sink`, with values in the order of
/// `counters`. Memory does not grow with the length, and the file may be a pipe. Throws InputError for what is wrong or
/// ambiguous, for a mapped event that is absent, and if the data hold none of the counters.
TraceInfo read_trace(const std::filesystem::path& path, const std::vector<std::string>& counters, const EventMap& map,
                     const SampleSink& sink);

/// The same for bytes from anywhere; `name` is for messages.
TraceInfo read_trace(std::istream& bytes, const std::string& name, const std::vector<std::string>& counters,
                     const EventMap& map, const SampleSink& sink);

}  // namespace vp::cone
