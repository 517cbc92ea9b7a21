#include "platform/instruments/timeline/slice_track.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp {

void SliceTrack::close(Cycle cycle, std::string_view outcome) {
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

void SliceTrack::close_all(Cycle cycle, std::string_view outcome) {
  while (!open_.empty()) close(cycle, outcome);
}

bool SliceTrack::shows(const Slice& slice, Cycle end) {
  const CycleWindow& window = canvas_.window;
  if (std::max(slice.begin, written_) >= window.to || (slice.begin < window.from && end <= window.from)) return false;
  const Cycle shortest = canvas_.slices.factor();
  if (shortest == 1 || end - slice.begin >= shortest) return true;
  canvas_.thinned_from = std::min(canvas_.thinned_from.value_or(kNever), slice.begin);
  return false;
}

void SliceTrack::write_beginnings() {
  if (!track_) track_ = canvas_.file.add_track(group_, name_);
  for (; begun_ < open_.size(); ++begun_) {
    const auto& [label, begin] = open_[begun_];
    written_ = std::max(written_, begin);
    canvas_.file.begin(*track_, written_, label.name.empty() ? fmt::format("{:#x}", label.address) : label.name);
  }
}

}  // namespace vp
