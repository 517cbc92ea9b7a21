#include "platform/regulation/tokens.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "common/input_error.h"

namespace vp {
namespace {

constexpr std::int64_t kTokenLimit = (1 << 30) - 1;
/// With the shortest timings that a scenario can set, a core's requests of one kind are further apart than this.
constexpr std::int64_t kLeastRequestSpacing = 8;

}  // namespace

std::int64_t budget_of(const RunConfig& config, unsigned core) {
  return std::llround(config.cores.at(core).share / 100 * peak_token_rate(config.regulator) * config.regulator.period);
}

double tokens_spent(const RegulatorConfig& regulator, const CoreTally& tally) {
  const std::array requests = {tally.llc_reads, tally.llc_writes, tally.mem_reads, tally.mem_writes};
  const std::array weights = weights_of(regulator);
  return static_cast<double>(std::inner_product(requests.begin(), requests.end(), weights.begin(), std::uint64_t{0}));
}

void check_token_range(const RunConfig& config) {
  const std::array weights = weights_of(config.regulator);
  std::int64_t most = std::accumulate(weights.begin(), weights.end(), std::int64_t{0}) *
                      (config.regulator.period / kLeastRequestSpacing + 1);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    const std::int64_t budget = budget_of(config, core);
    if (budget == 0) {
      throw InputError(
          fmt::format("core{}.share = {} is less than one token per period", core, config.cores[core].share),
          {.hint = "raise the share, regulator.period or the weights"});
    }
    most = std::max(most, budget * config.regulator.window);
  }
  if (most <= kTokenLimit) return;
  throw InputError(
      fmt::format("a bucket or a period's spend could reach {} tokens, and the PE counts up to {}", most, kTokenLimit),
      {.hint = fmt::format("divide all regulator.weight_* by {} or more, or lower regulator.period or regulator.window",
                           most / kTokenLimit + 1)});
}

}  // namespace vp
