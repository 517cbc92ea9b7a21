#include "platform/experiment/sweep/budget_search.h"

#include <algorithm>
#include <array>
#include <bit>

namespace vp::sweep {

BudgetSearch::BudgetSearch(std::size_t share_count, std::size_t scan)
    : count_(share_count), scan_(std::min(scan, share_count)) {}

std::size_t BudgetSearch::first_breach() const {
  const auto found = std::ranges::find_if(findings_, [](const auto& tried) { return tried.second != Finding::kHolds; });
  return found == findings_.end() ? count_ : found->first;
}

std::size_t BudgetSearch::first_untried() const {
  const auto breach = findings_.lower_bound(first_breach());
  return breach == findings_.begin() ? 0 : std::prev(breach)->first + 1;
}

// The smallest shares are the slowest to simulate, so the scan ends at the largest and does not begin at them.
std::vector<std::size_t> BudgetSearch::next() const {
  if (!findings_.empty()) {
    if (most_trials_left() == 0) return {};
    return {(first_untried() + first_breach()) / 2};
  }
  std::vector<std::size_t> indices;
  for (std::size_t part = 1; part <= scan_; ++part) indices.push_back(part * count_ / scan_ - 1);
  return indices;
}

std::size_t BudgetSearch::most_trials_left() const {
  if (findings_.empty()) return scan_ + std::bit_width((count_ - 1) / scan_);
  return outcome() == Outcome::kUnknown ? 0 : std::bit_width(first_breach() - first_untried());
}

BudgetSearch::Outcome BudgetSearch::outcome() const {
  const std::size_t breach = first_breach();
  if (breach == count_) return Outcome::kAll;
  if (findings_.at(breach) == Finding::kNoResult) return Outcome::kUnknown;
  return breach == 0 ? Outcome::kNone : Outcome::kFound;
}

std::optional<std::size_t> BudgetSearch::answer() const {
  if (outcome() == Outcome::kUnknown || first_untried() == 0) return std::nullopt;
  return first_untried() - 1;
}

bool BudgetSearch::is_monotonic() const {
  const auto is = [](Finding finding) { return [finding](const auto& tried) { return tried.second == finding; }; };
  return std::none_of(std::ranges::find_if(findings_, is(Finding::kBreaks)), findings_.end(), is(Finding::kHolds));
}

std::string_view outcome_name(BudgetSearch::Outcome outcome) {
  constexpr std::array<std::string_view, 4> kNames = {"found", "all", "none", "unknown"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

}  // namespace vp::sweep
