#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "common/output_file.h"
#include "firmware/pe/profiler.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/monitor/clock_ratio.h"
#include "platform/instruments/profile/profile_result.h"

// What a pass leaves for the merge. It goes through files, so that memory does not grow with the number of calls.

namespace vp {

/// One entry of the profiler's log.
struct ProfileReading {
  /// Since the start. Under Linux it leaves out the times when the thread did not run, whose cycles follow.
  Events at;
  std::int64_t switched_out = 0;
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
  /// How often Linux took the core from it. The same.
  std::uint32_t switches = 0;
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

inline constexpr unsigned kEventCounterBits = 31;
inline constexpr unsigned kPeClockBits = 32;

/// A count that may lack whole laps of a counter of `bits` bits, with as many as bring it nearest to an estimate.
inline std::int64_t unwrapped(std::int64_t count, std::int64_t estimate, unsigned bits) {
  const std::int64_t lap = std::int64_t{1} << bits;
  return count + std::max<std::int64_t>(estimate - count + lap / 2, 0) / lap * lap;
}

/// Turns the profiler's log of one pass into the file that merge_passes() reads.
class ReadingSpool {
 public:
  ReadingSpool(const std::filesystem::path& spool, unsigned pass, ClockRatio pe_clock, bool of_process = false)
      : file_(readings_file(spool, pass)), pe_clock_(pe_clock), of_process_(of_process), runs_(!of_process) {}

  /// A reading tells a gain only up to whole laps of its counter. `estimate` is what the counters, and the PE's clock,
  /// have gained since the start; too low a one adds no lap.
  void add(const VpProfileReading& entry, const Events& estimate, bool closing = false) {
    counts_.cycles = unwrapped(counts_.cycles + entry.cycles, estimate.cycles, kPeClockBits);
    for (unsigned event = 0; event < VP_PROFILE_EVENTS; ++event) {
      const auto member = kEventFields.at(1 + event).member;
      counts_.*member = unwrapped(counts_.*member + (entry.gains[event] & VP_COUNTER_VALUE_MASK), estimate.*member,
                                  kEventCounterBits);
    }
    ProfileReading reading{.at = counts_, .first = entry.woken_by >> VP_PROFILE_HIT_COUNTER0, .closing = closing};
    reading.at.cycles = static_cast<std::int64_t>(pe_clock_.soc_cycle_of(counts_.cycles));
    for (unsigned milestone = 0; milestone < VP_EVU_NUM_MILESTONES; ++milestone) {
      const std::uint32_t hits = entry.hits[milestone];
      const std::uint32_t mask = of_process_ ? VP_PROFILE_THREAD_RUNS - 1 : VP_COUNTER_VALUE_MASK;
      reading.hits[milestone] = (hits - std::exchange(hits_[milestone], hits)) & mask;
    }
    if (!runs_) left_out_ = reading.at - counted_;
    reading.at = counted_ = reading.at - left_out_;
    reading.switched_out = left_out_.cycles;
    runs_ = !of_process_ || (entry.hits[0] & VP_PROFILE_THREAD_RUNS) != 0;
    spool_record(file_, reading);
  }

  /// With what happened between the last reading and the end of the run.
  void close(const VpProfileReading& entry, const Events& estimate) {
    add(entry, estimate, true);
    file_.close();
  }

  /// As of the last reading, and with the PE's cycles.
  const Events& counts() const { return counts_; }

 private:
  OutputFile file_;
  ClockRatio pe_clock_;
  bool of_process_;
  /// Since the last reading.
  bool runs_;
  Events counts_;
  /// The same in two parts, with the SoC's cycles.
  Events counted_;
  Events left_out_;
  std::array<std::uint32_t, VP_EVU_NUM_MILESTONES> hits_{};
};

}  // namespace vp
