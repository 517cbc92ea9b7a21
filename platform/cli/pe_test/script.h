#pragma once

#include <string>
#include <vector>

#include "common/csv_reader.h"
#include "platform/cli/pe_test/test_case.h"

namespace vp::pe_test {

const std::vector<std::string>& script_columns();

/// Adds a script's events and checks to `test`. `metrics` names each word that the firmware declares. Unless the script
/// has an end, the test lasts for `tail` cycles after the last one that it names.
void read_script(CsvReader& csv, const std::vector<std::string>& metrics, Cycle tail, TestCase& test);

}  // namespace vp::pe_test
