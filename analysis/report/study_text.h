#pragma once

#include <string>

#include "analysis/report/study.h"

namespace vp::cone {

/// The matrix, how often each constraint breaks, and the verdicts. A single verdict is printed alone. Those of several
/// models are left out if they are many, unless they have flows.
std::string study_text(const Study& study);

}  // namespace vp::cone
