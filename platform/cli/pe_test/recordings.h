#pragma once

#include <vector>

#include "common/csv_reader.h"
#include "models/monitor/clock_ratio.h"
#include "platform/cli/pe_test/test_case.h"
#include "platform/counters/counter_spec.h"

// The files that a run writes, as tests.

namespace vp::pe_test {

/// Each poll's requests become events before that poll, and its decision a check.
TestCase read_regulator_log(CsvReader& csv, ClockRatio pe_clock);

/// The rows of a counters.csv that sampled `counters` every `sample_cycles`.
TestCase read_samples(CsvReader& csv, const std::vector<CounterSpec>& counters, Cycle sample_cycles);

}  // namespace vp::pe_test
