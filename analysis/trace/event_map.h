#pragma once

#include <string>
#include <vector>

namespace vp::cone {

/// Ties a model's counter to the name of an event, or of a column, in the data.
struct Mapping {
  std::string counter;
  std::string event;
};
using EventMap = std::vector<Mapping>;

/// Reads each "COUNTER=EVENT"; the event may hold further "=". Throws InputError for a counter that is not among
/// `counters` or is mapped twice.
EventMap parse_event_map(const std::vector<std::string>& assignments, const std::vector<std::string>& counters);

}  // namespace vp::cone
