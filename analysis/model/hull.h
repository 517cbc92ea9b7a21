#pragma once

#include <cstddef>

#include "analysis/model/budget.h"
#include "analysis/model/model.h"
#include "analysis/model/signatures.h"

namespace vp::cone {

/// A basis of the equalities, and one row for each facet, of the cone that the signatures span; in no set form.
/// This is the double description method. cddlib has it too, but cannot be stopped once it has begun.
Constraints conic_hull(const SignatureSet& signatures, std::size_t dimension, Budget& budget);

}  // namespace vp::cone
