#include "analysis/trace/name_matcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

#include "analysis/trace/scan.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {
namespace {

// FDL names hold no "-", ":" or space, so these have to pass for "_".
std::string folded(std::string_view name) {
  std::string text = lower_case(name);
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;) text.replace(at, 2, " ");
  text = std::string(trim(text));
  std::replace_if(
      text.begin(), text.end(),
      [](char letter) {
        return contains("-.: \n", {&letter, 1});
      },
      '_');
  return text;
}

// "name [pmu]" comes from --no-merge. The cores of a hybrid CPU are not parts of one count.
std::string_view without_unit_of_pmu(std::string_view name) {
  const std::size_t start = name.find(" [");
  return name.ends_with(']') && !contains(name, " [cpu_") ? name.substr(0, start) : name;
}

struct EventName {
  /// "cpu/cycles/" and "cycles", of "cpu/cycles/u".
  std::string_view unmodified;
  std::string_view bare;
  std::string_view modifiers;
};

EventName take_apart(std::string_view name) {
  constexpr std::string_view kModifierLetters = "ukhIGHpPSDWebR";
  if (name.ends_with(']')) name = name.substr(0, name.find(" ["));
  EventName parts{name, name, {}};
  const std::size_t last = name.find_last_not_of(kModifierLetters);
  if (last != std::string_view::npos && (name[last] == ':' || name[last] == '/')) {
    parts.modifiers = name.substr(last + 1);
    parts.bare = parts.unmodified = name.substr(0, name[last] == ':' ? last : last + 1);
  }
  const std::size_t slash = parts.unmodified.find('/');
  if (parts.unmodified.ends_with('/') && slash + 1 < parts.unmodified.size()) {
    const std::string_view inner = parts.unmodified.substr(slash + 1, parts.unmodified.size() - slash - 2);
    const std::size_t colon = inner.find_last_not_of(kModifierLetters);
    const bool modified = colon != std::string_view::npos && inner[colon] == ':';
    parts.bare = modified ? inner.substr(0, colon) : inner;
    if (modified) parts.modifiers = inner.substr(colon + 1);
  }
  return parts;
}

// Which of user, kernel and hypervisor an event counts.
std::string privilege_levels(std::string_view name) {
  const std::string_view modifiers = take_apart(name).modifiers;
  std::string levels;
  for (const char level : {'u', 'k', 'h'}) {
    if (contains(modifiers, {&level, 1})) levels += level;
  }
  return levels.empty() ? "ukh" : levels;
}

// Whether an event is of one kind of core in a hybrid CPU, such as "cpu_atom".
bool is_of_pmu(std::string_view name, const std::string& pmu) {
  return name.starts_with(pmu + "/") || name.ends_with("[" + pmu + "]");
}

std::string printable_list(std::vector<std::string> names) {
  constexpr std::size_t kLongestName = 60;
  for (std::string& name : names) name = printable(name, kLongestName);
  return name_list(names);
}

std::string map_option(const std::string& counter, const std::string& event) {
  const bool plain = event.find_first_of(" []()<>|&;$*") == std::string::npos;
  return fmt::format("--map {0}{1}={2}{0}", plain ? "" : "'", counter, printable(event, 100));
}

}  // namespace

NameMatcher::NameMatcher(const std::vector<std::string>& counters, const EventMap& map, std::string source)
    : counters_(counters), source_(std::move(source)), wanted_(counters), mapped_(counters.size()) {
  for (std::size_t counter = 0; counter < counters.size(); ++counter) {
    for (const Mapping& mapping : map) {
      if (mapping.counter != counters[counter]) continue;
      wanted_[counter] = mapping.event;
      mapped_[counter] = true;
    }
    counters_by_folded_name_.emplace(folded(wanted_[counter]), counter);
  }
}

std::vector<NameMatcher::Candidate> NameMatcher::candidates(std::string_view name) const {
  const EventName parts = take_apart(name);
  const std::array spellings = {name, without_unit_of_pmu(name), parts.unmodified, parts.bare};
  std::vector<Candidate> found;
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    if (i > 0 && spellings[i] == spellings[i - 1]) continue;
    const auto [first, last] = counters_by_folded_name_.equal_range(folded(spellings[i]));
    for (auto entry = first; entry != last; ++entry) {
      const std::string& wanted = wanted_[entry->second];
      const int respelling = wanted == spellings[i] ? 0 : lower_case(wanted) == lower_case(spellings[i]) ? 1 : 2;
      found.push_back({entry->second, 3 * static_cast<int>(i) + respelling});
    }
  }
  return found;
}

// A name goes to the counters that are mapped to it, or else to the one that it resembles most.
std::vector<NameMatcher::Candidate> NameMatcher::claimants(const std::string& name) const {
  std::vector<Candidate> found = candidates(name);
  if (found.empty()) return found;
  const auto rank = [this](const Candidate& c) { return std::pair(!mapped_[c.counter], c.distance); };
  std::sort(found.begin(), found.end(), [&](const Candidate& a, const Candidate& b) { return rank(a) < rank(b); });
  const Candidate best = found.front();
  std::erase_if(found, [&](const Candidate& other) { return rank(other) != rank(best); });
  if (found.size() > 1 && !mapped_[best.counter]) {
    throw InputError(fmt::format("{} could be the counter '{}' or '{}'", in_quotes(name), counters_[best.counter],
                                 counters_[found[1].counter]),
                     {.where = source_, .hint = "choose, as in " + map_option(counters_[best.counter], name)});
  }
  return found;
}

NameMatcher::Matches NameMatcher::match(const std::vector<std::string>& names) const {
  Matches matches(counters_.size());
  std::vector<int> least(counters_.size(), std::numeric_limits<int>::max());
  for (std::size_t name = 0; name < names.size(); ++name) {
    for (const auto [counter, distance] : claimants(names[name])) {
      if (distance < least[counter]) matches[counter].clear();
      least[counter] = std::min(least[counter], distance);
      if (distance == least[counter]) matches[counter].push_back(name);
    }
  }
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    for (const std::size_t name : matches[counter]) {
      const std::string& first = names[matches[counter].front()];
      if (without_unit_of_pmu(names[name]) != without_unit_of_pmu(first)) fail_ambiguous(counter, first, names[name]);
    }
  }
  return matches;
}

std::vector<std::string> NameMatcher::review(const std::vector<std::string>& names, const Matches& matches) const {
  std::vector<std::string> absent;
  std::vector<std::string> unused = names;
  std::set<std::string> levels;
  std::set<std::string> core_kinds;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    if (matches[counter].empty() && mapped_[counter]) {
      throw InputError(
          fmt::format("the data have no {}, to which '{}' is mapped", in_quotes(wanted_[counter]), counters_[counter]),
          {.where = source_,
           .notes = {"the data have: " + printable_list(names)},
           .hint = "did you mean " + suggest_map(counter, names) + "?"});
    }
    if (matches[counter].empty()) absent.push_back(counters_[counter]);
    for (const std::size_t name : matches[counter]) {
      unused[name].clear();
      if (mapped_[counter]) continue;
      levels.insert(privilege_levels(names[name]));
      for (const char* pmu : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
        if (is_of_pmu(names[name], pmu)) core_kinds.insert(pmu);
      }
    }
  }
  if (absent.size() == counters_.size()) fail_none_found(names);

  std::vector<std::string> warnings;
  std::erase(unused, "");
  if (!absent.empty() && !unused.empty()) {
    warnings.push_back(fmt::format("no data for {}; --map COUNTER=EVENT can tie them to the unused {}",
                                   name_list(absent), printable_list(unused)));
  }
  if (levels.size() > 1) {
    warnings.emplace_back("the events differ in modifiers such as :u and :k, so they do not count the same code");
  }
  if (core_kinds.size() > 1) {
    warnings.emplace_back("the events are of different kinds of core, so they do not count the same code");
  }
  return warnings;
}

std::string NameMatcher::suggest_map(std::size_t counter, const std::vector<std::string>& names) const {
  const std::string meant = nearest(wanted_[counter], names);
  return map_option(counters_[counter], meant.empty() ? "EVENT" : meant);
}

void NameMatcher::fail_ambiguous(std::size_t counter, const std::string& one, const std::string& other) const {
  throw InputError(
      fmt::format("the counter '{}' could be {} or {}", counters_[counter], in_quotes(one), in_quotes(other)),
      {.where = source_, .hint = "choose, as in " + map_option(counters_[counter], one)});
}

void NameMatcher::fail_none_found(const std::vector<std::string>& names, std::vector<std::string> notes) const {
  constexpr std::size_t kMostSuggested = 3;
  notes.push_back("looked for: " + printable_list(wanted_));
  notes.push_back("the data have: " + printable_list(names));
  std::string hint = "tie them together with --map COUNTER=EVENT; the nearest names give";
  for (std::size_t counter = 0; counter < std::min(counters_.size(), kMostSuggested); ++counter) {
    hint += " " + suggest_map(counter, names);
  }
  throw InputError("the data hold none of the model's counters",
                   {.where = source_, .notes = std::move(notes), .hint = std::move(hint)});
}

}  // namespace vp::cone
