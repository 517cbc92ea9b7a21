#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/check/verdict.h"

namespace vp::cone {

/// Such as "by 300 (5.1 standard errors); fails in 20 of 20 samples".
std::string excess_text(const Violation& violation);

/// A line with the subject and the outcome, then indented lines with the reason, the worst violations and the flows.
std::string verdict_text(std::string_view subject, const Verdict& verdict, std::size_t most_violations = 5);

}  // namespace vp::cone
