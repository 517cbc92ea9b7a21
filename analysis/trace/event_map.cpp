#include "analysis/trace/event_map.h"

#include <algorithm>
#include <iterator>

#include "common/origin.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

std::string find_mapped_counter(const std::string& name, const std::vector<std::string>& counters,
                                const Origin& origin) {
  if (std::find(counters.begin(), counters.end(), name) != counters.end()) return name;
  std::vector<std::string> alike;
  std::copy_if(counters.begin(), counters.end(), std::back_inserter(alike),
               [&](const std::string& counter) { return lower_case(counter) == lower_case(name); });
  if (alike.size() == 1) return alike.front();
  origin.fail(
      "the model has no counter " + in_quotes(name), did_you_mean(name, counters),
      {"the model's counter comes first, then the name in the data", "its counters are: " + name_list(counters)});
}

}  // namespace

EventMap parse_event_map(const std::vector<std::string>& assignments, const std::vector<std::string>& counters) {
  EventMap map;
  for (const std::string_view assignment : assignments) {
    const Origin origin{.option = "--map " + std::string(assignment)};
    const std::size_t equals = assignment.find('=');
    const std::string name(trim(assignment.substr(0, equals)));
    const std::string event(equals == std::string_view::npos ? "" : trim(assignment.substr(equals + 1)));
    if (name.empty() || event.empty()) {
      origin.fail("--map needs a counter and an event",
                  "write --map COUNTER=EVENT, as in --map misses=LLC-load-misses");
    }
    const std::string counter = find_mapped_counter(name, counters, origin);
    const auto earlier = std::find_if(map.begin(), map.end(), [&](const Mapping& m) { return m.counter == counter; });
    if (earlier == map.end()) {
      map.push_back({counter, event});
    } else if (earlier->event != event) {
      origin.fail("the counter " + in_quotes(counter) + " is mapped twice", "keep one --map for each counter");
    }
  }
  return map;
}

}  // namespace vp::cone
