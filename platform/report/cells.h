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
/// For a change that may be tiny, and must not read as none.
inline std::string fine_change(double value) {
  return std::abs(value) < 0.01 ? fmt::format("{:+.1g}%", value) : fmt::format("{:+.2f}%", value);
}

inline std::string number(double value) {
  const bool whole = value >= 0 && value < 0x1p63 && (value == std::trunc(value) || value >= 1e5);
  return whole ? with_commas(static_cast<std::uint64_t>(std::llround(value))) : fmt::format("{:.5g}", value);
}
inline std::string signed_number(double value) { return (value < 0 ? "-" : "") + number(std::abs(value)); }

/// Empty if there is neither.
inline std::string bounds(std::optional<double> min, std::optional<double> max, std::string (*spell)(double) = number) {
  if (!min) return max ? "at most " + spell(*max) : "";
  return max ? fmt::format("{} to {}", spell(*min), spell(*max)) : "at least " + spell(*min);
}

}  // namespace vp
