#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <string>

#include "common/output_file.h"
#include "firmware/sdk/include/vp/regs.h"
#include "platform/instruments/profile/profile_result.h"

// What a pass leaves for the merge. It goes through files, so that memory does not grow with the number of calls.

namespace vp {

/// One entry of the profiler's log.
struct ProfileReading {
  /// Since the start.
  Events at;
  /// Since the reading before, by milestone.
  std::array<std::uint32_t, VP_EVU_NUM_MILESTONES> hits{};
  /// A bit for each milestone that woke the PE.
  std::uint32_t first = 0;
  /// Taken when the run ended.
  bool closing = false;
};

/// One call, as the profiler or the simulator saw it.
struct Call {
  enum class Status { kMeasured, kShort, kUnfinished };

  /// From 1, in the order of entry.
  std::uint64_t number = 0;
  /// How many calls of the same function it is inside.
  std::uint64_t depth = 0;
  std::int64_t start_cycle = 0;
  Events events;
  Status status = Status::kMeasured;
  /// One of its reads took longer than an SPU can tell. Only the simulator knows.
  bool has_wrapped_latency = false;
};

inline std::filesystem::path readings_file(const std::filesystem::path& spool, unsigned pass) {
  return spool / ("readings" + std::to_string(pass));
}

inline std::filesystem::path true_calls_file(const std::filesystem::path& spool, std::size_t function) {
  return spool / ("calls" + std::to_string(function));
}

/// Where the function's calls that left through a pointer have returned to.
inline std::filesystem::path landings_file(const std::filesystem::path& spool, unsigned pass, std::size_t function) {
  return spool / ("landings" + std::to_string(pass) + '.' + std::to_string(function));
}

/// The numbers, from 1, of the hits of a point that neither begin nor end anything.
inline std::filesystem::path idle_hits_file(const std::filesystem::path& spool, unsigned pass, std::size_t function,
                                            std::size_t point) {
  return landings_file(spool, pass, function) += '.' + std::to_string(point);
}

template <typename Record>
void spool_record(OutputFile& file, const Record& record) {
  file.write({reinterpret_cast<const char*>(&record), sizeof record});
}

template <typename Record>
std::optional<Record> next_record(std::ifstream& file) {
  Record record;
  return file.read(reinterpret_cast<char*>(&record), sizeof record) ? std::optional(record) : std::nullopt;
}

inline std::set<std::uint64_t> read_landings(const std::filesystem::path& spool, unsigned pass, std::size_t function) {
  std::set<std::uint64_t> landings;
  std::ifstream file(landings_file(spool, pass, function), std::ios::binary);
  while (const auto pc = next_record<std::uint64_t>(file)) landings.insert(*pc);
  return landings;
}

}  // namespace vp
