#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "platform/report/field.h"
#include "platform/report/report.h"
#include "platform/sim/figure.h"

namespace vp {

/// The text of results.json. A byte that is not valid UTF-8 becomes U+FFFD.
std::string results_json(const Report& report);

/// Each number among a run's results in results.json, by its path: "cycles", "cores[1].measured.llc_reads".
std::map<std::string, double> numeric_results(const RunReport& run);

/// Of a run's object there.
unsigned victim_of(const Field& run);
bool is_partial(const Field& run, std::string_view path);

/// A result as bytes, without loss, for its way from the process that simulated it.
std::string encode_result(const RunResult& result);
RunResult decode_result(std::string_view bytes);

/// The parts of results.json that a sweep has in common with a scenario.
Json config_json(const RunConfig& config);
Json configured_run_json(const RunReport& run);

// The figures that have no table of their own, and are shown as they were declared. A results file carries their
// declarations, so that it can be read without the plug-in that made them.

inline constexpr const char* kDeclaredFigures = "declared_figures";

Json declarations_json(std::span<const FigureSpec> declared);
/// From the top of a results file or a baseline.
std::vector<FigureSpec> read_declarations(const Field& root);

}  // namespace vp
