#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/table.h"
#include "platform/report/results_json.h"

namespace vp {

inline constexpr std::size_t kSummaryWidth = 100;

/// Tables of the runs, cores, variations and expectations; for --program, a single line.
std::string summary(const Report& report);

/// Each that has rows, behind an empty line.
std::string render_tables(const std::vector<Table>& tables);

/// The runs against the scenario's variations, expectations and models.
std::vector<Table> judgement_tables(const Report& report);

/// Each core's bandwidth, and what regulation did to it.
Table cores_table(const Report& report);
/// How well each run's regulator did.
Table regulators_table(const Report& report);

/// From results.json: the response times and missed deadlines of the real-time tasks.
Table tasks_table(const Field& results);

/// The profiled functions: their figures, the error of those, and what changed from the baseline.
std::vector<Table> functions_tables(const Report& report);

/// From results.json, with at most `rows` functions for each run: those of the measured core with the most cycles, and
/// those that gained most over the baseline.
std::vector<Table> hotspots_tables(const Field& results, std::size_t rows);

/// For the runs that a breakdown names: the parts of the victim's read latency, and of its delay.
std::vector<Table> latency_tables(const Report& report);

/// For each breakdown, in words: how long the delay is, and where it is spent.
std::string latency_answers(const Report& report);

/// For --fidelity both: the main figures and those that differ most, and then each run's worst error and speed-up.
/// From results.json, so that the report has them too.
std::vector<Table> comparison_tables(const Field& results);

/// Whether a change of this figure is worth a line.
bool is_headline(const std::string& path, unsigned victim);

}  // namespace vp
