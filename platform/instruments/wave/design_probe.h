#pragma once

#include <string>
#include <unordered_map>

#include "models/bus/design_tap.h"
#include "models/monitor/clock_ratio.h"
#include "platform/instruments/wave/wave_file.h"

namespace vp {

/// How a wrapper's evaluations of its design relate to the SoC's time.
struct DesignTiming {
  /// When the design's signals are those of the cycle that it is given.
  DesignTap::Moment moment = DesignTap::Moment::kBeforeEdge;
  /// By how many cycles it runs behind.
  Cycle lag = 0;
  ClockRatio ratio{ClockRatio::kSame};
};

/// Copies the signals of one Verilated design into the file, below "<block>.rtl".
class DesignProbe {
 public:
  DesignProbe(DesignTap& tap, const DesignTiming& timing, WaveFile& file, WaveTime from);
  DesignProbe(const DesignProbe&) = delete;
  DesignProbe& operator=(const DesignProbe&) = delete;
  ~DesignProbe() { tap_.observer = nullptr; }

  /// The design must then be given each of its cycles that end in this one.
  void before_cycle(Cycle now);
  /// No change will come before this time.
  WaveTime complete_until() const { return start_of(own_cycle_); }

 private:
  void declare();
  void record();
  WaveTime start_of(Cycle own_cycle) const { return timing_.ratio.to_soc(time_of(own_cycle)); }

  DesignTap& tap_;
  DesignTiming timing_;
  WaveFile& file_;
  WaveTime from_;
  /// By Verilator's code.
  std::unordered_map<std::string, WaveFile::Id> ids_;
  WaveFile::Id clock_ = 0;
  /// The next one.
  Cycle own_cycle_ = 0;
};

}  // namespace vp
