#include "common/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "common/text.h"

namespace vp {
namespace {

/// Letters added, dropped, replaced, or swapped with their neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t f = 0; f < from.size(); ++f) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    ++row[0];
    for (std::size_t t = 0; t < to.size(); ++t) {
      row[t + 1] = std::min({above[t] + (from[f] == to[t] ? 0 : 1), above[t + 1] + 1, row[t] + 1});
      const bool swapped = f != 0 && t != 0 && from[f] == to[t - 1] && from[f - 1] == to[t];
      if (swapped) row[t + 1] = std::min(row[t + 1], two_above[t - 1] + 1);
    }
  }
  return row.back();
}

// The parts that two dotted names share do not count, or any two of a group would be near.
std::size_t own_letters(std::string_view name, std::string_view other) {
  const std::vector<std::string_view> shared = split(other, '.');
  std::size_t letters = 0;
  for (const std::string_view part : split(name, '.'))
    letters += std::ranges::count(shared, part) == 0 ? part.size() : 0;
  return letters;
}

std::size_t most_slips(std::string_view word, std::string_view candidate) {
  return (std::max(own_letters(word, candidate), own_letters(candidate, word)) + 1) / 3;
}

bool is_part_of(std::string_view part, std::string_view whole) {
  constexpr std::size_t kShortestPart = 3;
  return part.size() >= kShortestPart && whole.find(part) != std::string_view::npos;
}

}  // namespace

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestCompared = 100;
  // In half slips: a candidate that contains the word comes after one that is a letter off, and before two.
  constexpr std::size_t kRankOfPart = 3;

  const std::string wanted = lower_case(word.substr(0, kLongestCompared));
  const std::size_t group = wanted.rfind('.') + 1;
  std::string best;
  std::pair best_rank{std::numeric_limits<std::size_t>::max(), std::size_t{0}};
  for (const std::string& candidate : candidates) {
    const std::string lower = lower_case(candidate);
    const std::size_t distance = edit_distance(wanted, lower);
    const bool in_group = lower.starts_with(wanted.substr(0, group));
    const bool contains =
        is_part_of(wanted, lower) || (in_group && is_part_of(wanted.substr(group), lower.substr(group)));
    const bool is_contained =
        is_part_of(lower, wanted) && (wanted.starts_with(lower) || 2 * lower.size() >= wanted.size());
    if (!contains && !is_contained && distance > most_slips(wanted, lower)) continue;
    const std::pair rank{contains ? std::min(2 * distance, kRankOfPart) : 2 * distance, distance};
    if (rank < best_rank) {
      best_rank = rank;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string meant = nearest(word, candidates);
  return meant.empty() ? "" : fmt::format("did you mean '{}'?", meant);
}

std::string name_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMostShown = 16;
  if (names.size() <= kMostShown) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.begin(), names.begin() + kMostShown, ", "),
                     names.size() - kMostShown);
}

}  // namespace vp
