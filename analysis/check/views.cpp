#include "analysis/check/views.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vp::cone {

std::vector<BlockExcess> excess_over_time(const Observation& observation, const Vector& row) {
  std::vector<BlockExcess> result;
  for (std::size_t counter = 0; counter < row.size(); ++counter) {
    if (row[counter] != 0 && !observation.measured(counter)) return result;
  }
  for (std::size_t block = 0; block < observation.blocks(); ++block) {
    const Window window{block * observation.block_length() + 1,
                        std::min((block + 1) * observation.block_length(), observation.samples())};
    mpz_class excess;
    for (std::size_t counter = 0; counter < row.size(); ++counter) {
      excess += row[counter] * to_integer(observation.sum(block, counter));
    }
    result.push_back({window, window.last - window.first + 1, excess.get_d()});
  }
  return result;
}

std::optional<ConfidenceOutline> confidence_outline(const Observation& observation, std::size_t x, std::size_t y,
                                                    const CheckOptions& options, std::size_t) {
  if (!observation.measured(x) || !observation.measured(y)) return std::nullopt;
  const auto samples = static_cast<double>(observation.samples());
  const Vector totals = observation.totals();
  ConfidenceOutline result{{totals[x].get_d() / samples, totals[y].get_d() / samples}, {}};
  if (options.exact || observation.noise().kind == Noise::Kind::kNone || samples < 2) {
    result.outline = {result.mean};
    return result;
  }
  for (int step = 0; step < 48; ++step) {
    const double angle = step * std::numbers::pi / 24;
    result.outline.push_back({result.mean[0] + 3 * std::cos(angle) * std::sqrt(observation.variance(x) / samples),
                              result.mean[1] + 3 * std::sin(angle) * std::sqrt(observation.variance(y) / samples)});
  }
  return result;
}

}  // namespace vp::cone
