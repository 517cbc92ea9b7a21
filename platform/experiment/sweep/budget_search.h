#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace vp::sweep {

/// Looks among ascending shares, by their indices, for the last one before the first that breaks a bound: an even scan,
/// and then bisection below the first breach. What it tries depends on the results alone.
class BudgetSearch {
 public:
  enum class Finding { kHolds, kBreaks, kNoResult };
  enum class Outcome {
    /// The next share breaks the bound.
    kFound,
    /// The largest share holds, as do all that were tried.
    kAll,
    /// Even the smallest breaks it.
    kNone,
    /// A run that would have decided it gave no figure.
    kUnknown,
  };

  BudgetSearch(std::size_t share_count, std::size_t scan);

  /// What to try now; empty at the end.
  std::vector<std::size_t> next() const;
  void record(std::size_t index, Finding finding) { findings_[index] = finding; }
  std::size_t most_trials_left() const;

  Outcome outcome() const;
  /// It holds, as do all below it that were tried.
  std::optional<std::size_t> answer() const;
  /// False if a share holds although a smaller one broke the bound.
  bool is_monotonic() const;

 private:
  /// The first that was tried and does not hold, or else the count.
  std::size_t first_breach() const;
  /// The first share above the last that holds before that.
  std::size_t first_untried() const;

  std::size_t count_;
  std::size_t scan_;
  std::map<std::size_t, Finding> findings_;
};

std::string_view outcome_name(BudgetSearch::Outcome outcome);

}  // namespace vp::sweep
