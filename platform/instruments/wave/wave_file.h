#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// In picoseconds. A cycle is shown as a nanosecond, so that GTKWave's axis counts cycles.
using WaveTime = std::uint64_t;
inline constexpr WaveTime kCycleTime = 1000;

inline WaveTime time_of(Cycle cycle) { return cycle < kNever / kCycleTime ? cycle * kCycleTime : kNever; }

struct WaveSignal {
  /// Below the top, "soc".
  std::vector<std::string> scope;
  /// With its range if it has one: "addr [63:0]".
  std::string name;
  unsigned width = 1;
};

class FstConverter;

/// An FST file. It takes changes in any order of time, and holds them until it is told that no earlier one will come.
/// Nothing is created before the first has been written.
class WaveFile {
 public:
  using Id = std::uint32_t;

  explicit WaveFile(std::filesystem::path path);
  ~WaveFile();

  /// These two come before the first change. An alias is another name for a signal.
  Id declare(WaveSignal signal);
  void declare_alias(Id id, WaveSignal signal) { names_.emplace_back(id, std::move(signal)); }

  /// `bits` are VCD's: 0, 1 and z, from the highest.
  void change(WaveTime time, Id id, std::string_view bits);
  void write_before(WaveTime time);
  /// Drops what is not before `end`. False if that was all.
  bool close(WaveTime end);

 private:
  void make_header();
  void send();

  std::filesystem::path path_;
  std::vector<std::pair<Id, WaveSignal>> names_;
  /// By ID: what follows the bits in a line of VCD.
  std::vector<std::string> endings_;
  std::string header_;
  std::map<WaveTime, std::string> held_;
  std::string unsent_;
  std::unique_ptr<FstConverter> converter_;
};

}  // namespace vp
