#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "platform/sim/figure.h"

namespace vp::compare {

inline constexpr const char* kBaselineFile = "baseline.json";

/// Each key's value, as it is printed.
using Keys = std::map<std::string, std::string>;

struct RunSnapshot {
  std::string name;
  std::string status{};
  std::string fidelity{};
  unsigned victim = 0;
  Keys config{};
  /// By their paths in results.json.
  std::map<std::string, double> figures{};
  /// Those of them that are partial.
  std::set<std::string> partial{};
  /// Those that its file declares.
  std::vector<FigureSpec> declared{};
};

/// What a comparison needs of a folder: its results.json, or the baseline.json that was made of one.
struct Snapshot {
  std::string scenario;
  Keys config{};
  std::vector<RunSnapshot> runs{};
  /// Why a run has no result.
  std::map<std::string, std::string> faults{};
  /// The outcome of each expectation, and the verdict of each validation.
  std::map<std::string, std::string> checks{};
};

/// `given` is a folder, or the file in it. Throws InputError.
Snapshot read_snapshot(const std::filesystem::path& given);

/// The text of baseline.json. Nothing in it depends on the host.
std::string baseline_text(const Snapshot& snapshot);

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

enum class Verdict { kMoved, kWithin, kBetter, kRegressed };

/// A figure that differs.
struct Move {
  std::string figure;
  double before = 0;
  /// None if it has gone.
  std::optional<double> after{};
  std::optional<Guard> guard{};
  Verdict verdict = Verdict::kMoved;
  /// On either side.
  bool partial = false;
};

/// A run of the old results, or one of their checks.
struct Case {
  std::string name;
  /// What fails it, other than a figure.
  std::vector<std::string> failures{};
  std::vector<Move> moves{};

  bool failed() const;
};

struct Findings {
  std::vector<Case> runs;
  std::vector<Case> checks{};
  std::size_t guarded_figures = 0;
  /// The runs in which each key went from one value to another.
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> changed_keys{};
  std::vector<std::string> notes{};

  bool failed() const;
};

struct Scope {
  /// Not only the main figures.
  bool all_figures = false;
  /// A changed fidelity is only named, and what the new results lack is passed over.
  bool across_fidelities = false;
};

Findings find_changes(const Snapshot& before, const Snapshot& after, const Tolerances& tolerances, const Scope& scope);

/// What moved, what changed, and then the verdict.
std::string summary_text(const Findings& findings, double default_percent, bool all_figures);

/// A test case for each run and each check.
std::string junit_xml(const Findings& findings, const std::string& suite);

}  // namespace vp::compare
