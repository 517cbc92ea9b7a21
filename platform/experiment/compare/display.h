#pragma once

#include <string>

#include "platform/experiment/compare/findings.h"

namespace vp::compare {

/// What moved, what changed, and then the verdict.
std::string summary_text(const Findings& findings, double default_percent, bool all_figures);

/// A test case for each run and each check.
std::string junit_xml(const Findings& findings, const std::string& suite);

}  // namespace vp::compare
