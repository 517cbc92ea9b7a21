#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/check/verdict.h"
#include "analysis/model/model.h"

namespace vp::cone {

class MeasuredCone;

/// Tests observations against one model. It keeps the model's projection and constraints for each set of measured
/// counters, so make it once. Not for use by several threads at a time.
class Checker {
 public:
  explicit Checker(Model model);

  const Model& model() const { return model_; }

  /// `observation` has the model's counters, in their order. Throws InputError if an option is out of range.
  Verdict check(const Observation& observation, const CheckOptions& options = {});

 private:
  const MeasuredCone& cone_for(const CounterSet& counters);
  std::vector<std::string> untested(const Observation& observation, const CheckOptions& options);

  Model model_;
  std::map<CounterSet, std::shared_ptr<const MeasuredCone>> cones_;
};

}  // namespace vp::cone
