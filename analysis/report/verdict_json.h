#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/check/verdict.h"
#include "analysis/report/json_text.h"

namespace vp::cone {

/// Each counter's name with its value.
std::string terms_json(const std::vector<NamedTerm>& terms);

/// One object of the list "observations", with `extra` at its end. Integers have all their digits.
std::string verdict_json(std::string_view source, const Verdict& verdict, const JsonMembers& extra = {});

}  // namespace vp::cone
