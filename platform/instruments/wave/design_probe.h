#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>

#include "common/text.h"
#include "models/bus/check.h"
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
  DesignProbe(DesignTap& tap, const DesignTiming& timing, WaveFile& file, WaveTime from)
      : tap_(tap), timing_(timing), file_(file), from_(from) {
    declare();
  }

  DesignProbe(const DesignProbe&) = delete;
  DesignProbe& operator=(const DesignProbe&) = delete;
  ~DesignProbe() { tap_.observer = nullptr; }

  /// The design must then be given each of its cycles that end in this one.
  void before_cycle(Cycle now) {
    own_cycle_ = timing_.ratio.to_own(now - std::min(now, timing_.lag));
    if (tap_.observer) return;
    tap_.observer = [this](DesignTap::Moment moment) {
      if (moment == timing_.moment) record();
    };
  }

  /// No change will come before this time.
  WaveTime complete_until() const { return start_of(own_cycle_); }

 private:
  void declare() {
    // Verilator's two outer scopes are TOP and the top module, which get the names of the block and of its tap.
    constexpr std::size_t kOuterScopes = 2;
    std::vector<std::string> scope;
    std::optional<WaveFile::Id> clock;
    for (const std::string_view line : split(tap_.declarations(), '\n')) {
      const std::vector<std::string_view> words = split(trim(line), ' ');
      if (words.front() == "$upscope") scope.pop_back();
      if (words.front() == "$scope") {
        scope.emplace_back(scope.size() < kOuterScopes ? split(tap_.name(), '.').at(scope.size()) : words.at(2));
      }
      if (words.front() != "$var" || scope.size() < kOuterScopes) continue;

      // $var wire WIDTH CODE NAME [RANGE] $end
      WaveSignal signal{scope, std::string(words.at(4).data(), words.back().data() - 1),
                        static_cast<unsigned>(std::stoul(std::string(words[2])))};
      const auto [known, is_new] = ids_.try_emplace(std::string(words[3]));
      if (is_new) {
        known->second = file_.declare(std::move(signal));
      } else {
        file_.declare_alias(known->second, std::move(signal));
      }
      if (scope.size() == kOuterScopes && words[4] == "clk_i") clock = known->second;
    }
    check(clock.has_value(), "a traced design has no clk_i");
    clock_ = *clock;
  }

  void record() {
    const WaveTime start = start_of(own_cycle_);
    const WaveTime end = start_of(++own_cycle_);
    if (end <= from_) return;
    const WaveTime time = std::max(start, from_);
    for (const std::string_view line : split(tap_.changes(), '\n')) {
      if (line.empty() || line.front() == '#') continue;
      const bool is_vector = line.front() == 'b';
      const std::string_view bits = is_vector ? line.substr(1, line.find(' ') - 1) : line.substr(0, 1);
      const auto known = ids_.find(std::string(line.substr(is_vector ? bits.size() + 2 : 1)));
      if (known != ids_.end() && known->second != clock_) file_.change(time, known->second, bits);
    }
    // One look in each cycle would find the clock always at the same level.
    const WaveTime falls = (start + end) / 2;
    if (falls > time) file_.change(time, clock_, "1");
    file_.change(std::max(falls, time), clock_, "0");
  }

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
