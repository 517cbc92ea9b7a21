#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/event_map.h"
#include "analysis/trace/sample.h"

namespace vp::cone {

/// What reading a trace showed, apart from its samples.
struct TraceInfo {
  /// "table", "perf text", "perf CSV", "perf JSON" or "gem5".
  std::string format;
  std::uint64_t samples = 0;
  /// For each counter, the name that the data give it, or the sum of such; empty if they lack it.
  std::vector<std::string> events;
  /// What was skipped, rounded or assumed, for the user to see.
  std::vector<std::string> warnings;
  Noise noise{};
  /// Its name, if a table was split into workloads.
  std::string workload{};
};

/// Where the samples of a table go that holds several workloads.
struct Workloads {
  static constexpr std::size_t kMost = 4096;

  /// It names the workload of each row. With no value, the file is one workload, of any format and with no name.
  std::optional<std::string> column;
  /// Called once for each workload.
  std::function<SampleSink(const std::string& name)> sink_for;
};

/// Streams a table, the output of `perf stat` or gem5's statistics, told apart by content, into `sink`, with values in
/// the order of `counters`. Memory does not grow with the length, and the file may be a pipe. Throws InputError for
/// what is wrong or ambiguous, for a mapped event that is absent, and if the data hold none of the counters.
TraceInfo read_trace(const std::filesystem::path& path, const std::vector<std::string>& counters, const EventMap& map,
                     const SampleSink& sink);

/// The same for bytes from anywhere; `name` is for messages.
TraceInfo read_trace(std::istream& bytes, const std::string& name, const std::vector<std::string>& counters,
                     const EventMap& map, const SampleSink& sink);

/// These return a trace for each workload, in the order of their first rows. Each has all of the file's warnings.
std::vector<TraceInfo> read_workloads(const std::filesystem::path& path, const std::vector<std::string>& counters,
                                      const EventMap& map, const Workloads& workloads);
std::vector<TraceInfo> read_workloads(std::istream& bytes, const std::string& name,
                                      const std::vector<std::string>& counters, const EventMap& map,
                                      const Workloads& workloads);

}  // namespace vp::cone
