#pragma once

#include <string>
#include <vector>

#include "platform/experiment/sweep/sweep.h"
#include "platform/scenario/experiment.h"

namespace vp::sweep {

/// What the command line changes in a sweep.
struct Changes {
  Overrides overrides{};
  bool both_fidelities = false;
  /// AXIS=VALUE,VALUE.
  std::vector<std::string> only{};
  /// In place of the search's bound, or for a search where the file has none.
  std::optional<double> max_slowdown{};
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

  /// One for each axis.
  std::vector<std::string> labels(std::size_t point) const;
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
