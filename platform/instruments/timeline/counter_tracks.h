#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <string>

#include "platform/counters/counter_spec.h"
#include "platform/counters/counter_text.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/instruments/timeline/slice_track.h"
#include "platform/soc/soc.h"

namespace vp {

/// The graphs: each core's rates, the APMU's counters, and a regulator's tokens.
class CounterTracks {
 public:
  template <typename T>
  using ForEachCore = std::array<T, VP_MAX_CORES>;

  CounterTracks(Canvas& canvas, Soc& soc, const ForEachCore<EventFile::Group>& cores)
      : canvas_(canvas),
        soc_(soc),
        cores_(cores),
        apmu_(canvas.file.add_group("APMU")),
        interval_(interval_for(canvas.window)),
        due_(canvas.window.from) {}

  Cycle due() const { return due_; }

  /// Whenever the clock has stopped.
  void serve(const ForEachCore<std::uint64_t>& instructions) {
    const Cycle now = soc_.clock.elapsed();
    if (now < canvas_.window.from || now > canvas_.window.to) return;
    latest_.cycle = now;
    for (unsigned core = 0; core < soc_.cores(); ++core) {
      const auto& llc = soc_.core(core).tally.counts().requests;
      latest_.totals[core] = {instructions[core], llc[kRead], llc[kWrite], soc_.memory_tally.requests(core, kRead),
                              soc_.memory_tally.requests(core, kWrite)};
    }
    if (now < due_) return;
    draw_rates();
    draw_apmu();
    due_ = now == canvas_.window.to ? kNever : std::min(now + interval_ * thinning_.factor(), canvas_.window.to);
  }

  /// `regulator_log` need not exist.
  void finish(Cycle end, const std::filesystem::path& regulator_log) {
    draw_rates();
    draw_tokens(end, regulator_log);
  }

 private:
  static constexpr Cycle kRateCycles = 1000;

  // A short window gets finer graphs.
  static Cycle interval_for(const CycleWindow& window) {
    return std::clamp<Cycle>((window.to - window.from) / 200, 10, 1000);
  }

  static constexpr std::array kRates = {"instructions", "LLC reads", "LLC writes", "DRAM reads", "DRAM writes"};

  struct Reading {
    Cycle cycle = 0;
    ForEachCore<std::array<std::uint64_t, kRates.size()>> totals{};
  };

  void draw_rates() {
    const std::optional<Reading> from = std::exchange(sampled_, latest_);
    if (!from || from->cycle == latest_.cycle) return;
    for (unsigned core = 0; core < soc_.cores(); ++core) {
      for (std::size_t rate = 0; rate < kRates.size(); ++rate) {
        const double events = latest_.totals[core][rate] - from->totals[core][rate];
        draw(cores_[core], fmt::format("{} per {} cycles", kRates[rate], kRateCycles), from->cycle,
             std::round(100 * events * kRateCycles / (latest_.cycle - from->cycle)) / 100);
      }
    }
  }

  void draw_apmu() {
    for (unsigned counter = 0; counter < VP_NUM_COUNTERS; ++counter) {
      const std::uint32_t event_sel = soc_.peek32(counter_address(counter, VP_COUNTER_EVENT_SEL));
      std::string name = fmt::format("counter {:02}", counter);
      if (event_sel != 0) name += ": " + event_sel_text(event_sel, soc_.topology());
      if (name != apmu_names_[counter]) draw(apmu_, std::exchange(apmu_names_[counter], name), latest_.cycle, 0);
      draw(apmu_, name, latest_.cycle, soc_.peek32(counter_address(counter, VP_COUNTER_VALUE)) & VP_COUNTER_VALUE_MASK);
    }
  }

  void draw_tokens(Cycle end, const std::filesystem::path& regulator_log) {
    if (!std::filesystem::exists(regulator_log)) return;
    constexpr Cycle kMostPoints = 25'000;
    const CycleWindow shown{canvas_.window.from, std::clamp(end, canvas_.window.from, canvas_.window.to)};
    ForEachCore<Cycle> next{};
    CsvReader csv(regulator_log, poll_columns(), "");
    PollReader polls(csv, {"cycle", "core", "token"}, "");
    while (const std::optional<LoggedPoll> poll = polls.next()) {
      if (poll->core >= soc_.cores()) continue;  // The DMA engine has no track.
      if (!shown.contains(poll->cycle) || poll->cycle < next[poll->core]) continue;
      next[poll->core] = poll->cycle + (shown.to - shown.from) / kMostPoints;
      canvas_.file.count(cores_[poll->core], "tokens", poll->cycle, static_cast<double>(poll->row.level));
    }
  }

  // A graph that stays at 0 never appears.
  void draw(EventFile::Group group, const std::string& name, Cycle cycle, double value) {
    const auto last = values_.find({group, name});
    if (value == (last != values_.end() ? last->second : 0)) return;
    if (value != 0) {
      values_[{group, name}] = value;
    } else {
      values_.erase(last);
    }
    canvas_.file.count(group, name, cycle, value);
    thinning_.count();
  }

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
