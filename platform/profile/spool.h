#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "common/output_file.h"
#include "firmware/sdk/include/vp/regs.h"
#include "platform/profile/profile_result.h"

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
};

inline std::filesystem::path readings_file(const std::filesystem::path& spool, unsigned pass) {
  return spool / ("readings" + std::to_string(pass));
}

inline std::filesystem::path true_calls_file(const std::filesystem::path& spool, std::size_t function) {
  return spool / ("calls" + std::to_string(function));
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

}  // namespace vp
