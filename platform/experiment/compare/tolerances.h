#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/experiment/compare/snapshot.h"

namespace vp::compare {

/// When a figure has regressed.
struct Guard {
  Worse worse = Worse::kEither;
  double percent = 0;
  /// A figure that ends at or below this has not.
  std::optional<double> harmless_up_to{};

  /// Such as "+5%".
  std::string text() const;
};

/// Which figures are guarded, and how closely.
class Tolerances {
 public:
  /// Each is PERCENT or FIGURE=PERCENT, as --tolerance takes it. Throws InputError.
  explicit Tolerances(const std::vector<std::string>& stated);

  double default_percent() const { return default_percent_; }
  std::optional<Guard> guard(const RunSnapshot& run, const std::string& figure) const;
  /// Whether a figure is shown when it moves, and kept in a baseline.
  bool is_main(const RunSnapshot& run, const std::string& figure) const;

  /// Throws InputError if a stated figure is in none of the runs: it would guard nothing.
  void check_against(const Snapshot& reference) const;

 private:
  struct Stated {
    std::string pattern;
    /// None for "off".
    std::optional<double> percent{};
    std::optional<Worse> worse{};

    bool covers(const RunSnapshot& run, const std::string& figure) const;
  };

  double default_percent_ = 5;
  std::vector<Stated> stated_;
};

}  // namespace vp::compare
