#include "common/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "common/text.h"

namespace vp {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestCompared = 100;
  // A candidate that contains the word counts as no further away than a slip of two letters.
  constexpr std::size_t kDistanceOfPart = 2;
  constexpr std::size_t kShortestPart = 3;

  const std::string wanted = lower_case(word.substr(0, kLongestCompared));
  std::string best;
  std::pair best_rank{std::numeric_limits<std::size_t>::max(), std::size_t{0}};
  for (const std::string& candidate : candidates) {
    const std::string lower = lower_case(candidate);
    const std::size_t distance = edit_distance(wanted, lower);
    const bool contains = wanted.size() >= kShortestPart && lower.find(wanted) != std::string::npos;
    const std::pair rank{contains ? std::min(distance, kDistanceOfPart) : distance, distance};
    if (rank < best_rank) {
      best_rank = rank;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  if (candidates.empty()) return {};
  return fmt::format("did you mean '{}'?", nearest(word, candidates));
}

std::string name_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMostShown = 16;
  if (names.size() <= kMostShown) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.begin(), names.begin() + kMostShown, ", "),
                     names.size() - kMostShown);
}

}  // namespace vp
