#include "analysis/trace/event_map.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>
#include <utility>

#include "common/input_error.h"
#include "common/scan.h"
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

std::optional<std::int64_t> parse_weight(std::string_view text) {
  std::int64_t weight = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), weight);
  const bool valid = error == std::errc() && end == text.data() + text.size();
  return valid && weight >= -kMaxWeight && weight <= kMaxWeight ? std::optional(weight) : std::nullopt;
}

// "x", "2*x" or "x*2".
Mapping::Term parse_term(std::string_view text, std::int64_t sign) {
  if (const std::size_t star = text.find('*'); star != std::string_view::npos) {
    const std::string_view left = trim(text.substr(0, star));
    const std::string_view right = trim(text.substr(star + 1));
    if (const auto weight = parse_weight(left)) return {sign * *weight, std::string(right)};
    if (const auto weight = parse_weight(right)) return {sign * *weight, std::string(left)};
  }
  return {sign, std::string(trim(text))};
}

// Names are full of dashes, so only one between spaces is a minus.
std::vector<Mapping::Term> parse_sum(std::string_view text) {
  std::vector<Mapping::Term> terms;
  for (std::int64_t sign = consume(text, "- ") ? -1 : 1;;) {
    terms.push_back(parse_term(take(text, std::min(text.find('+'), text.find(" - "))), sign));
    if (terms.back().event.empty()) return {};
    if (text.empty()) return terms;
    sign = consume(text, "+") ? 1 : -1;
    if (sign < 0) consume(text, " - ");
  }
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
      std::vector<Mapping::Term> terms = parse_sum(event);
      if (terms.size() == 1 && terms.front().event == event) terms.clear();
      map.push_back({counter, event, std::move(terms)});
    } else if (earlier->event != event) {
      origin.fail("the counter " + in_quotes(counter) + " is mapped twice", "keep one --map for each counter");
    }
  }
  return map;
}

}  // namespace vp::cone
