#include "analysis/trace/name_matcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "common/input_error.h"
#include "common/scan.h"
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
  std::string unmodified;
  std::string_view bare;
  std::string_view modifiers;
};

EventName take_apart(std::string_view name) {
  constexpr std::string_view kModifierLetters = "ukhIGHpPSDWebR";
  if (name.ends_with(']')) name = name.substr(0, name.find(" ["));
  EventName parts{std::string(name), name, {}};
  const std::size_t last = name.find_last_not_of(kModifierLetters);
  if (last != std::string_view::npos && (name[last] == ':' || name[last] == '/')) {
    parts.modifiers = name.substr(last + 1);
    name = name.substr(0, name[last] == ':' ? last : last + 1);
    parts.unmodified = parts.bare = name;
  }
  const std::size_t slash = name.find('/');
  if (name.ends_with('/') && slash + 1 < name.size()) {
    const std::string_view inner = name.substr(slash + 1, name.size() - slash - 2);
    const std::size_t colon = inner.find_last_not_of(kModifierLetters);
    const bool modified = colon != std::string_view::npos && inner[colon] == ':';
    parts.bare = modified ? inner.substr(0, colon) : inner;
    if (modified) {
      parts.modifiers = inner.substr(colon + 1);
      parts.unmodified = fmt::format("{}/{}/", name.substr(0, slash), parts.bare);
    }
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

// Such as "0.5*x", "x+" or "x-y", where the data have an x.
bool looks_like_sum(std::string_view text, const std::vector<std::string>& names) {
  if (text.find_first_of("+*") != std::string_view::npos) return true;
  return std::ranges::any_of(names, [&](const std::string& name) {
    return !name.empty() && (text.starts_with(name + "-") || text.starts_with(name + " -") || text == "-" + name);
  });
}

}  // namespace

NameMatcher::NameMatcher(const std::vector<std::string>& counters, const EventMap& map, std::string source)
    : counters_(counters), source_(std::move(source)), inputs_(counters.size()) {
  for (std::size_t counter = 0; counter < counters.size(); ++counter) {
    const auto mapping = std::ranges::find(map, counters[counter], &Mapping::counter);
    const bool mapped = mapping != map.end();
    inputs_[counter] = {mapped ? mapping->event : counters[counter], counter, counter, 1, mapped};
    first_term_.push_back(inputs_.size());
    if (!mapped) continue;
    for (const auto& [weight, event] : mapping->terms)
      inputs_.push_back({event, inputs_.size(), counter, weight, true});
  }
  first_term_.push_back(inputs_.size());
  for (const Input& input : inputs_) inputs_by_folded_name_.emplace(folded(input.name), input.index);
}

std::vector<NameMatcher::Candidate> NameMatcher::candidates(std::string_view name) const {
  const EventName parts = take_apart(name);
  const std::string without_pmu = parts.modifiers.empty() ? "" : fmt::format("{}:{}", parts.bare, parts.modifiers);
  const std::array<std::string_view, 5> spellings = {name, without_unit_of_pmu(name), parts.unmodified, without_pmu,
                                                     parts.bare};
  std::vector<Candidate> found;
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    if (spellings[i].empty() || is_one_of(spellings[i], std::span(spellings).first(i))) continue;
    const auto [first, last] = inputs_by_folded_name_.equal_range(folded(spellings[i]));
    for (auto entry = first; entry != last; ++entry) {
      const std::string& wanted = inputs_[entry->second].name;
      const int respelling = wanted == spellings[i] ? 0 : lower_case(wanted) == lower_case(spellings[i]) ? 1 : 2;
      found.push_back({entry->second, 3 * static_cast<int>(i) + respelling});
    }
  }
  return found;
}

// A name goes to the counters that are mapped to it, or else to the one that it resembles most. Any sum may use it too.
std::vector<NameMatcher::Candidate> NameMatcher::claimants(const std::string& name) const {
  std::vector<Candidate> found = candidates(name);
  if (found.empty()) return found;
  const auto rank = [this](const Candidate& c) {
    return std::tuple(is_term(c.input), !inputs_[c.input].mapped, c.distance);
  };
  std::ranges::sort(found, {}, rank);
  const Candidate best = found.front();
  std::erase_if(found, [&](const Candidate& other) { return !is_term(other.input) && rank(other) != rank(best); });
  if (found.size() > 1 && !inputs_[best.input].mapped && !is_term(found[1].input)) {
    throw InputError(fmt::format("{} could be the counter '{}' or '{}'", in_quotes(name), counters_[best.input],
                                 counters_[found[1].input]),
                     {.where = source_, .hint = "choose, as in " + map_option(counters_[best.input], name)});
  }
  return found;
}

NameMatcher::Matches NameMatcher::match(const std::vector<std::string>& names) const {
  Matches matches(inputs_.size());
  std::vector<int> least(inputs_.size(), std::numeric_limits<int>::max());
  for (std::size_t name = 0; name < names.size(); ++name) {
    for (const auto [input, distance] : claimants(names[name])) {
      if (distance < least[input]) matches[input].clear();
      least[input] = std::min(least[input], distance);
      if (distance == least[input]) matches[input].push_back(name);
    }
  }
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (is_term(input) && !matches[inputs_[input].counter].empty()) matches[input].clear();  // The whole name wins.
    for (const std::size_t name : matches[input]) {
      const std::string& first = names[matches[input].front()];
      if (without_unit_of_pmu(names[name]) != without_unit_of_pmu(first)) fail_ambiguous(input, first, names[name]);
    }
  }
  return matches;
}

bool NameMatcher::is_left_out(const Input& term, const Matches& matches) const {
  const auto is_there = [&](const Input& input) { return !matches[input.index].empty(); };
  return is_term(term.index) && !is_there(term) && std::ranges::any_of(terms(term.counter, matches), is_there);
}

std::vector<std::string> NameMatcher::review(const std::vector<std::string>& names, const Matches& matches,
                                             const std::vector<std::string>& notes, bool omits_zeros) const {
  if (std::ranges::all_of(matches, [](const auto& each) { return each.empty(); })) fail_none_found(names, notes);
  std::vector<std::string> warnings;
  std::vector<std::string> absent;
  std::vector<std::string> unused = names;
  std::set<std::string> levels;
  std::set<std::string> core_kinds;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    for (const Input& input : terms(counter, matches)) {
      if (omits_zeros && is_left_out(input, matches) && !looks_like_sum(input.name, names)) {
        warnings.push_back(fmt::format("the data have no {}, so it counts as 0 in the sum for '{}'; check its spelling",
                                       in_quotes(input.name), counters_[counter]));
        continue;
      }
      if (matches[input.index].empty() && input.mapped) throw absent_error(input, names, notes);
      if (matches[input.index].empty()) absent.push_back(counters_[counter]);
      for (const std::size_t name : matches[input.index]) {
        unused[name].clear();
        if (input.mapped) continue;
        levels.insert(privilege_levels(names[name]));
        for (const char* pmu : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
          if (is_of_pmu(names[name], pmu)) core_kinds.insert(pmu);
        }
      }
    }
  }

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

std::vector<std::string> NameMatcher::events(const std::vector<std::string>& names, const Matches& matches) const {
  std::vector<std::string> events(counters_.size());
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    std::string& text = events[counter];
    for (const Input& term : terms(counter, matches)) {
      if (matches[term.index].empty()) continue;
      if (!text.empty()) text += term.weight < 0 ? " " : " + ";
      if (term.weight < 0) text += "- ";
      if (std::abs(term.weight) != 1) text += fmt::format("{}*", std::abs(term.weight));
      text += names[matches[term.index].front()];
    }
  }
  return events;
}

InputError NameMatcher::absent_error(const Input& input, const std::vector<std::string>& names,
                                     std::vector<std::string> notes) const {
  const std::string& counter = counters_[input.counter];
  const std::string meant = nearest(input.name, names);
  std::string hint = "give --map one of the names in the data";
  if (looks_like_sum(input.name, names)) {
    hint = fmt::format("write a sum as in {}, with spaces around a minus, and whole weights up to {}",
                       map_option(counter, "x + 2*y - z"), with_commas(kMaxWeight));
  } else if (!meant.empty()) {
    hint = fmt::format("did you mean {}?", is_term(input.index) ? in_quotes(meant) : map_option(counter, meant));
  }
  notes.push_back("the data have: " + printable_list(names));
  return InputError(fmt::format(fmt::runtime(is_term(input.index) ? "the data have no {}, which is in the sum for '{}'"
                                                                  : "the data have no {}, to which '{}' is mapped"),
                                in_quotes(input.name), counter),
                    {.where = source_, .notes = std::move(notes), .hint = std::move(hint)});
}

void NameMatcher::fail_ambiguous(std::size_t input, const std::string& one, const std::string& other) const {
  const std::string& counter = counters_[inputs_[input].counter];
  const bool term = is_term(input);
  throw InputError(
      fmt::format("{} '{}' could be {} or {}",
                  term ? in_quotes(inputs_[input].name) + " in the sum for" : "the counter", counter, in_quotes(one),
                  in_quotes(other)),
      {.where = source_, .hint = term ? "write its name in full" : "choose, as in " + map_option(counter, one)});
}

void NameMatcher::fail_none_found(const std::vector<std::string>& names, std::vector<std::string> notes) const {
  constexpr std::size_t kMostSuggested = 3;
  std::string suggestions;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    if (inputs_[counter].mapped) {
      throw NoCounters(absent_error(terms(counter, Matches(inputs_.size())).front(), names, notes));
    }
    const std::string meant = counter < kMostSuggested ? nearest(counters_[counter], names) : "";
    if (!meant.empty()) suggestions += " " + map_option(counters_[counter], meant);
  }
  notes.push_back("looked for: " + printable_list(counters_));
  notes.push_back("the data have: " + printable_list(names));
  std::string hint = "tie them together with --map COUNTER=EVENT";
  if (!suggestions.empty()) hint += "; the nearest names give" + suggestions;
  throw NoCounters("the data hold none of the model's counters",
                   {.where = source_, .notes = std::move(notes), .hint = std::move(hint)});
}

}  // namespace vp::cone
