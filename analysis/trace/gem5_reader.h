#pragma once

#include <string_view>

#include "analysis/trace/name_matcher.h"
#include "analysis/trace/read_trace.h"
#include "common/text_file.h"

namespace vp::cone {

bool begins_gem5_dump(std::string_view line);

/// Reads gem5's stats.txt. A sample is what a dump counted that the one before it had not.
TraceInfo read_gem5(LineReader& lines, const NameMatcher& matcher, const SampleSink& sink);

}  // namespace vp::cone
