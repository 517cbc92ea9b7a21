#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vp::cone {

inline constexpr std::int64_t kMaxWeight = 1 << 30;

/// Ties a model's counter to the name of an event, or of a column, in the data, or to a sum of such.
struct Mapping {
  struct Term {
    std::int64_t weight = 1;
    std::string event;
  };

  std::string counter;
  std::string event;
  /// `event` taken as a sum, for data that have no such name. Empty if it does not read as one.
  std::vector<Term> terms{};
};
using EventMap = std::vector<Mapping>;

/// Reads each "COUNTER=EVENT"; the event may hold further "=", and be a sum such as "x + 2*y - z". Throws InputError
/// for a counter that is not among `counters` or is mapped twice.
EventMap parse_event_map(const std::vector<std::string>& assignments, const std::vector<std::string>& counters);

}  // namespace vp::cone
