#pragma once

#include <cstddef>
#include <set>

#include "analysis/model/paths.h"

namespace vp::cone {

/// The cone of the signatures according to cddlib, in the canonical form.
Constraints reference_hull(const std::set<Signature>& signatures, std::size_t dimension);

}  // namespace vp::cone
