#include "platform/instruments/regulation/pe_period.h"

#include <fmt/core.h>

#include <numeric>

#include "common/input_error.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp {

std::uint32_t pe_period(const RunConfig& config) {
  const std::uint32_t period = regulator_of(config).period;
  const std::uint32_t percent = config.soc.apmu.clock_percent;
  const std::uint32_t step = ClockRatio::kSame / std::gcd(percent, ClockRatio::kSame);
  if (period % step != 0) {
    throw InputError(
        fmt::format("regulator.period = {} is no whole number of the PE's cycles with apmu.clock_percent = {}", period,
                    percent),
        {.hint = fmt::format("use a multiple of {}, such as {}", step, period - period % step + step)});
  }
  return config.soc.apmu.ratio().to_own(period);
}

}  // namespace vp
