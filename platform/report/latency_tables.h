#pragma once

#include <string>
#include <vector>

#include "common/table.h"
#include "platform/report/report.h"

namespace vp {

/// For the runs that a breakdown names: the parts of the victim's read latency, and of its delay.
std::vector<Table> latency_tables(const Report& report);

/// For each breakdown, in words: how long the delay is, and where it is spent.
std::string latency_answers(const Report& report);

}  // namespace vp
