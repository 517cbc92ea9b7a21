#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/trace/event_map.h"
#include "platform/report/report.h"

namespace vp {

/// Checks the sampled counters of runs against the models that their scenario names.
class Validator {
 public:
  /// Loads the models, so that a mistake shows before anything runs. Throws InputError.
  explicit Validator(const Experiment& experiment);

  const std::vector<std::string>& notices() const { return notices_; }
  /// Each run has its folder in `results`.
  std::vector<ValidationReport> check(const Report& report, const std::filesystem::path& results);

 private:
  struct Subject {
    std::string name;
    cone::Checker checker;
    cone::EventMap map;
    std::vector<std::string> runs;
  };

  void add(const Validation& validation, const Experiment& experiment);

  std::vector<Subject> subjects_;
  std::vector<std::string> notices_;
};

}  // namespace vp
