#pragma once

#include "analysis/model/budget.h"
#include "analysis/model/model.h"

namespace vp::cone {

/// The same cone in a form that depends on the cone alone, and that reads well. Any multiple of an equality can be
/// added to a row: this seeks the fewest terms, as in `done <= walks` rather than `done_4k + done_2m <= walks`.
Constraints canonical_form(Constraints constraints, Budget& budget);

}  // namespace vp::cone
