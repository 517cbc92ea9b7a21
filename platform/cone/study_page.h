#pragma once

#include <string>
#include <vector>

#include "analysis/check/options.h"
#include "analysis/report/study.h"
#include "platform/cone/data_options.h"
#include "platform/cone/model_set.h"

namespace vp::cone {

/// The HTML of --report. However large the study, it has a bounded number of cells, charts and drawings, and says what
/// it leaves out. `traces` have the set's counters.
std::string study_page(const Study& study, const ModelSet& models, const std::vector<ObservedTrace>& traces,
                       const CheckOptions& options);

}  // namespace vp::cone
