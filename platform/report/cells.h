#pragma once

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>

#include "common/table.h"
#include "common/text.h"
#include "platform/sim/registry.h"

// How the summary's tables write their figures.

namespace vp {

inline constexpr Table::Align kLeft = Table::Align::kLeft;
inline constexpr Table::Align kRight = Table::Align::kRight;
inline constexpr const char* kNone = "-";

/// The heading of a declared figure.
inline Table::Column column_of(const std::string& path) {
  const FigureSpec& figure = registry().figure(path);
  return {figure.label, kRight, figure.unit};
}

inline std::string percent(double value) { return fmt::format("{:.1f}%", value); }
inline std::string change(std::optional<double> value) {
  return value ? fmt::format("{:+.1f}%", std::abs(*value) < 0.05 ? 0 : *value) : kNone;  // Never "-0.0%".
}

inline std::string number(double value) {
  const bool whole = value >= 0 && value < 0x1p63 && (value == std::trunc(value) || value >= 1e5);
  return whole ? with_commas(static_cast<std::uint64_t>(std::llround(value))) : fmt::format("{:.5g}", value);
}

}  // namespace vp
