#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>

#include "platform/instruments/timeline/slice_track.h"
#include "platform/soc/soc.h"

namespace vp {

/// The graphs: each core's rates, the APMU's counters, and a regulator's tokens.
class CounterTracks {
 public:
  template <typename T>
  using ForEachCore = std::array<T, VP_NUM_CORES>;

  CounterTracks(Canvas& canvas, Soc& soc, const ForEachCore<EventFile::Group>& cores);

  Cycle due() const { return due_; }
  /// Whenever the clock has stopped.
  void serve(const ForEachCore<std::uint64_t>& instructions);
  /// `regulator_log` need not exist.
  void finish(Cycle end, const std::filesystem::path& regulator_log);

 private:
  static constexpr std::array kRates = {"instructions", "LLC reads", "LLC writes", "DRAM reads", "DRAM writes"};

  struct Reading {
    Cycle cycle = 0;
    ForEachCore<std::array<std::uint64_t, kRates.size()>> totals{};
  };

  void draw_rates();
  void draw_apmu();
  void draw_tokens(Cycle end, const std::filesystem::path& regulator_log);
  void draw(EventFile::Group group, const std::string& name, Cycle cycle, double value);

  Canvas& canvas_;
  Soc& soc_;
  ForEachCore<EventFile::Group> cores_;
  EventFile::Group apmu_;
  Cycle interval_;
  /// Its factor stretches the interval.
  Thinning thinning_{400'000, 25'000};
  Cycle due_;
  /// At the start of this interval, and at the last stop of the clock in the window.
  std::optional<Reading> sampled_;
  Reading latest_;
  /// Only changes are written.
  std::map<std::pair<EventFile::Group, std::string>, double> values_;
  /// A counter's graph is named after what it selects, so it goes on in another when that changes.
  std::array<std::string, VP_NUM_COUNTERS> apmu_names_;
};

}  // namespace vp
