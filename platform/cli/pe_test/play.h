#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "platform/cli/pe_test/bench.h"
#include "platform/cli/pe_test/verdict.h"
#include "platform/guest/image.h"

namespace vp::pe_test {

/// Runs the firmware on the test's events, and prints its log, decisions, records and metrics. Once per process.
Outcome play(const Image& firmware, const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test,
             std::ostream& out);

}  // namespace vp::pe_test
