#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/scenario/experiment.h"
#include "platform/scenario/scenario.h"

namespace vp::sweep {

inline constexpr std::size_t kMaxRuns = 100'000;
/// What a search adds to the axes of the table.
inline constexpr const char* kShareAxis = "share";

/// One value of an axis.
struct Choice {
  /// As the user wrote it.
  std::string label;
  std::vector<Setting> settings{};
  /// For the axis that --fidelity both adds: what stands in for that option.
  std::optional<Setting> fidelity{};
};

struct Axis {
  std::string name;
  std::vector<Choice> choices{};
  /// Null unless its values are those of a single key.
  const Key* key = nullptr;
  Origin origin{};

  std::vector<std::string> labels() const;
  /// Throws InputError, with the nearest one, unless it has this label.
  void require_label(const std::string& label, const Origin& where) const;
};

/// A label for each axis, by its name.
using Place = std::map<std::string, std::string>;

/// Some labels of some axes. A point matches if it has one of them on each of those axes.
using Selection = std::map<std::string, std::vector<std::string>>;

struct Plot {
  std::string title{};
  std::string x{};
  /// An axis, or empty.
  std::string series{};
  std::string y = "slowdown";
  Selection where{};
  bool log_x = false;
  std::map<std::string, double> lines{};
  /// More lines, if the sweep runs as it is written.
  std::map<std::string, double> published{};
};

/// Inclusive bounds on a column, at each point that matches.
struct Bounds {
  std::string name;
  std::string column;
  std::optional<double> min{};
  std::optional<double> max{};
  Selection where{};
};

/// Asks for the largest share of the other cores that keeps the victim's slowdown, the missed deadlines or both within
/// their bounds.
struct Search {
  std::optional<double> max_slowdown{};
  std::optional<std::uint64_t> max_missed_deadlines{};
  double min = 1;
  double max = 100;
  double step = 1;
  /// How many evenly spaced shares are tried before bisection.
  std::size_t scan = 4;
  /// Empty for all that run beside the victim.
  std::vector<unsigned> cores{};
  Origin origin{};

  std::size_t share_count() const;
  double share(std::size_t index) const;
};

/// A name of a column, where the user wrote it.
struct NamedColumn {
  std::string name;
  Origin origin;
};

struct Sweep {
  std::string name;
  std::string description{};
  std::vector<Setting> base{};
  std::vector<Axis> axes{};
  /// What a baseline changes, once the cores beside the victim are idle. None for a sweep without baselines.
  std::optional<std::vector<Setting>> baseline{std::in_place};
  /// Those that `columns`, plots and expectations name.
  std::vector<NamedColumn> columns{};
  std::vector<Plot> plots{};
  std::vector<Bounds> expectations{};
  std::optional<Search> search{};
  /// Of the wall clock, for each run; 0 for no limit.
  double timeout_seconds = 3600;

  std::size_t point_count() const;
  /// Throws InputError, with the nearest name, unless there is such an axis.
  const Axis& require_axis(const std::string& axis, const Origin& where) const;
};

/// Throws InputError.
Sweep read_sweep(const std::filesystem::path& file);

/// Throws InputError if there are more than kMaxRuns. `what` makes so many, such as "the axes up to this one".
void check_run_count(double count, std::string_view what, const Origin& origin);

/// The value of a label that is a finite number.
std::optional<double> number_in(std::string_view label);
/// How many of `from`, `from + step` and so on are at most `to`, and one of them, without the noise of rounding.
double step_count(double from, double to, double step);
double nth_step(double from, double step, std::size_t index);

/// What the command line changes in a sweep.
struct Changes {
  Overrides overrides{};
  bool both_fidelities = false;
  /// AXIS=VALUE,VALUE.
  std::vector<std::string> only{};
  /// In place of the search's bounds, or for a search where the file has none.
  std::optional<double> max_slowdown{};
  std::optional<std::uint64_t> max_missed_deadlines{};
};

/// The points of a sweep, with the command line applied. The last axis varies fastest.
class SweepPoints {
 public:
  /// Throws InputError.
  SweepPoints(Sweep sweep, Changes changes);

  const Sweep& sweep() const { return sweep_; }
  const std::vector<std::string>& notices() const { return notices_; }
  std::size_t size() const { return sweep_.point_count(); }
  bool compares_fidelities() const { return changes_.both_fidelities; }
  /// Points were left out, or firmware replaced.
  bool is_altered() const { return !changes_.only.empty() || !changes_.overrides.firmware.empty(); }

  Place place(std::size_t point) const;
  /// Such as "victim=mser,stressor=mm_rw".
  std::string name(std::size_t point) const;

  /// As an experiment of one run. Throws InputError.
  Experiment resolve(std::size_t point) const;
  /// The run against which the point's slowdown is measured.
  Experiment resolve_baseline(std::size_t point, unsigned victim) const;
  /// The cores whose share a search varies in this configuration of the point. Throws InputError.
  std::vector<unsigned> searched_cores(std::size_t point, const RunConfig& config) const;

 private:
  std::vector<const Choice*> choices(std::size_t point) const;
  std::vector<Setting> settings(std::size_t point) const;
  Experiment resolve_with(std::size_t point, std::vector<Setting> settings) const;
  void apply_assignments();
  void apply_fidelity();
  void apply_selection();
  void apply_search();

  Sweep sweep_;
  Changes changes_;
  /// The keys that --set names.
  std::vector<const Key*> assigned_;
  std::vector<std::string> notices_;
};

}  // namespace vp::sweep
