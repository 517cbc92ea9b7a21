#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/bus/cycle.h"
#include "platform/instruments/timeline/event_file.h"
#include "platform/sim/debug_config.h"

namespace vp {

/// Keeps a timeline small enough to open. After a number of events, the detail halves with every so many more, so the
/// file grows with the logarithm of a run's length.
class Thinning {
 public:
  constexpr Thinning(std::uint64_t in_full, std::uint64_t per_halving) : in_full_(in_full), per_halving_(per_halving) {}

  void count() { ++events_; }
  /// 1, 2, 4 and so on.
  Cycle factor() const {
    constexpr std::uint64_t kMostHalvings = 40;
    return events_ < in_full_ ? 1 : Cycle{2} << std::min((events_ - in_full_) / per_halving_, kMostHalvings);
  }

 private:
  std::uint64_t in_full_;
  std::uint64_t per_halving_;
  std::uint64_t events_ = 0;
};

/// What all tracks of a timeline share.
struct Canvas {
  Canvas(const std::filesystem::path& path, CycleWindow shown) : file(path), window(shown) {}

  EventFile file;
  CycleWindow window;
  /// Its factor is the length of the shortest slice that is written.
  Thinning slices{500'000, 25'000};
  /// Where the first slice was left out for that.
  std::optional<Cycle> thinned_from;
};

/// One row of nested slices, cut to the window. They are written in the order of time, and none is shorter than a
/// cycle, so a reader has no ties to get wrong. The row appears with its first slice.
class SliceTrack {
 public:
  struct Label {
    /// It must outlive the slice. If it is empty, the address is shown.
    std::string_view name;
    Address address = 0;
  };

  /// Of calls. Viewers draw no more.
  static constexpr std::size_t kDeepest = 128;

  SliceTrack(Canvas& canvas, EventFile::Group group, std::string name)
      : canvas_(canvas), group_(group), name_(std::move(name)) {}

  std::size_t depth() const { return open_.size(); }
  void open(Label label, Cycle cycle) { open_.push_back({label, cycle}); }
  void resume(Label label, Cycle cycle) { open(label, cycle); }

  /// The innermost.
  void close(Cycle cycle, std::string_view outcome = {}) {
    const Cycle end = std::min(cycle, canvas_.window.to);
    if (begun_ < open_.size()) {
      if (!shows(open_.back(), end)) return open_.pop_back();
      write_beginnings();
      ++written_;
    }
    written_ = std::max(written_, end);
    canvas_.file.end(*track_, written_, cycle <= canvas_.window.to ? outcome : "");
    canvas_.slices.count();
    open_.pop_back();
    --begun_;
  }

  void close_all(Cycle cycle, std::string_view outcome = {}) {
    while (!open_.empty()) close(cycle, outcome);
  }

 private:
  struct Slice {
    Label label;
    Cycle begin = 0;
  };

  bool shows(const Slice& slice, Cycle end) {
    const CycleWindow& window = canvas_.window;
    if (std::max(slice.begin, written_) >= window.to || (slice.begin < window.from && end <= window.from)) return false;
    const Cycle shortest = canvas_.slices.factor();
    if (shortest == 1 || end - slice.begin >= shortest) return true;
    canvas_.thinned_from = std::min(canvas_.thinned_from.value_or(kNever), slice.begin);
    return false;
  }

  void write_beginnings() {
    if (!track_) track_ = canvas_.file.add_track(group_, name_);
    for (; begun_ < open_.size(); ++begun_) {
      const auto& [label, begin] = open_[begun_];
      written_ = std::max(written_, begin);
      canvas_.file.begin(*track_, written_, label.name.empty() ? fmt::format("{:#x}", label.address) : label.name);
    }
  }

  Canvas& canvas_;
  EventFile::Group group_;
  std::string name_;
  std::optional<EventFile::Track> track_;
  std::vector<Slice> open_;
  /// How many of those have begun in the file. The others wait until one within them proves long enough.
  std::size_t begun_ = 0;
  /// The earliest time that can still be written.
  Cycle written_ = canvas_.window.from;
};

}  // namespace vp
