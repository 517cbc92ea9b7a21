#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"

namespace vp::cone {

/// Whether the totals are tested as they are, because the user or their source says that they have no noise.
bool is_exact(const Observation& observation, const CheckOptions& options);
/// Whether so many of the observation's samples are enough for any test.
bool can_test(const Observation& observation, std::uint64_t samples, const CheckOptions& options);
/// Whether the standard errors of `perf stat -r` say more than the scatter of so many means does.
bool relies_on_repeats(const Noise& noise, std::size_t means);
/// How many standard errors of `perf stat -r` a mean may be off.
double repeats_threshold(const Noise& noise, double error);
/// The probability with which one observation may refute a true model.
double error_level(const CheckOptions& options);

/// The test that suits a series' noise and the options. It refers to the series.
class Method {
 public:
  /// It may refute a true model with the probability `error`.
  Method(const Series& series, const CheckOptions& options, double error);

  const Series& series() const { return series_; }

  /// Throws TooLarge.
  Findings test(Remarks& remarks) const;
  /// For a constraint that stood: why the data neither refute it nor bear it out, if so.
  std::optional<std::string> doubt(const HalfSpace& constraint) const;
  /// How much of a constraint's excess on the totals it puts down to noise.
  double noise_allowed(const HalfSpace& constraint) const;

 private:
  enum class Kind { kExact, kOneSample, kBox, kDefault };

  Findings test_one_sample(std::vector<std::string>& notes) const;

  const Series& series_;
  double error_;
  Kind kind_ = Kind::kDefault;
  bool windows_ = false;
  /// Of the box around the mean, for kOneSample and kBox.
  Matrix half_axes_;
};

}  // namespace vp::cone
