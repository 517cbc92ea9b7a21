#pragma once

#include <map>
#include <string>
#include <string_view>

#include "platform/report/report.h"

namespace vp {

/// The text of results.json. A byte that is not valid UTF-8 becomes U+FFFD.
std::string results_json(const Report& report);

/// Each number among a run's results in results.json, by its path: "cycles", "cores[1].measured.llc_reads".
std::map<std::string, double> numeric_results(const RunReport& run);

/// A result as bytes, without loss, for its way from the process that simulated it.
std::string encode_result(const RunResult& result);
RunResult decode_result(std::string_view bytes);

}  // namespace vp
