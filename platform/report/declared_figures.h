#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/json.h"
#include "platform/report/field.h"
#include "platform/sim/figure.h"

// The figures that have no table of their own, and are shown as they were declared. A results file carries their
// declarations, so that it can be read without the plug-in that made them.

namespace vp {

inline constexpr const char* kDeclaredFigures = "declared_figures";

Json declarations_json(std::span<const FigureSpec> declared);
/// From the top of a results file or a baseline.
std::vector<FigureSpec> read_declarations(const page::Field& root);

}  // namespace vp
