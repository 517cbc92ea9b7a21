#include "platform/instruments/regulation/periods.h"

#include <utility>

namespace vp {

void Periods::measure(Cycle from, Cycle to) {
  if (std::exchange(from_, from) != from) since_start_ = measured_ = {};
  if (std::exchange(to_, to) < to) measured_ = since_start_;
}

void Periods::add(Cycle ended, const PollRow& row) {
  if (std::exchange(began_, ended) >= from_) {
    Sums& sums = since_start_[kind_];
    ++sums.count;
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) sums.requests[cost] += row.requests[cost];
    if (ended <= to_) measured_[kind_] = sums;
  }
  const Kind without_command = kind_ == kAfterHalt || kind_ == kHalted ? kHalted : kFull;
  kind_ = row.decision == VP_DECISION_HALT     ? kAfterHalt
          : row.decision == VP_DECISION_RESUME ? kAfterResume
                                               : without_command;
}

Json Periods::means() const {
  Json json;
  for (std::size_t kind = 0; kind < measured_.size(); ++kind) {
    const auto& [count, requests] = measured_[kind];
    Json& means = json[kPeriodKinds[kind]] = {{"count", count}};
    // Null without such a period, so that no expectation holds by default.
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost)
      means[kRequestKinds[cost]] = count == 0 ? Json() : Json(static_cast<double>(requests[cost]) / count);
  }
  return json;
}

}  // namespace vp
