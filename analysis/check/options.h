#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace vp::cone {

enum class Region {
  /// Hotelling's ellipsoid, sharing the error level with tests of each constraint and each window.
  kEllipsoid,
  /// The CounterPoint paper's box along the principal axes.
  kBox,
  /// Its baseline: a box that ignores the correlation between counters.
  kIndependent,
};

inline constexpr double kDefaultTolerance = 2e-6;
inline constexpr std::uint64_t kDefaultInFlight = 1;

struct CheckOptions {
  /// A true model is refuted with a probability of at most about 1 - level. Above 0 and below 1.
  double level = 0.99;
  Region region = Region::kEllipsoid;
  /// Tests the integer totals with no noise. Of the other options, only `in_flight` and `flows` then apply.
  bool exact = false;
  /// The most requests that are under way when sampling starts or ends. Without a value it is 0 with `exact`, and
  /// otherwise what the observation's source says, or kDefaultInFlight.
  std::optional<std::uint64_t> in_flight{};
  /// The bias that each counter may have, as a share of its count: at least 0 and below 1. Without a value it is
  /// kDefaultTolerance, or 0 for counts with no noise, and a single sample of unknown noise is inconclusive.
  std::optional<double> tolerance{};
  /// How many observations share the error level.
  std::size_t observations = 1;
  /// Also tests parts of the series. Only with Region::kEllipsoid.
  bool windows = true;
  /// Gives path flows with a consistent verdict.
  bool flows = false;

  /// `of_source` is what the observation's source says.
  std::uint64_t requests_in_flight(std::optional<std::uint64_t> of_source = {}) const {
    return in_flight.value_or(exact ? 0 : of_source.value_or(kDefaultInFlight));
  }
};

}  // namespace vp::cone
