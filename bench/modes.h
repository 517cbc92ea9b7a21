#pragma once

#include <string>

// Each mode prints a table, and returns whether its targets were met.

namespace vp::bench {

/// The subjects with `filter` in their names, against the baseline.
bool measure_speed(const std::string& filter);
/// The simulation time of memreg_25pct on `fast` against `rtl`.
bool measure_study();

/// The error of `fast` against `rtl`, on the programs with `filter` in their names.
bool measure_accuracy(const std::string& filter);

inline const char* verdict(bool met) { return met ? "met" : "MISSED"; }

}  // namespace vp::bench
