#pragma once

#include <string>

#include "analysis/check/options.h"
#include "analysis/report/study.h"
#include "platform/cli/cone/model_set.h"

namespace vp::cone {

/// The HTML of --report. However large the study, it has a bounded number of cells, charts and drawings, and says what
/// it leaves out.
std::string study_page(const Study& study, const ModelSet& models, const CheckOptions& options);

}  // namespace vp::cone
