#include "platform/instruments/regulation/tokens.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "common/input_error.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/regulation/cost_counters.h"

namespace vp {
namespace {

constexpr std::int64_t kTokenLimit = VP_TOKEN_LIMIT;
/// With the shortest timings that a scenario can set, a core's requests of one kind are further apart than this.
constexpr std::int64_t kLeastRequestSpacing = 8;

std::int64_t tokens_per_period(const RegulatorConfig& regulator, double share) {
  return std::llround(share / 100 * peak_token_rate(regulator) * regulator.period);
}

}  // namespace

double share_of(const RunConfig& config, unsigned core) {
  return core < config.soc.cores ? regulator_of(config).shares.at(core) : regulator_of(config).dma_share;
}

std::string share_key(const RunConfig& config, unsigned core) {
  return core < config.soc.cores ? fmt::format("core{}.share", core) : "dma.share";
}

unsigned regulated_rows(const RunConfig& config) { return config.soc.cores + (regulates_dma(config) ? 1 : 0); }

std::int64_t budget_of(const RunConfig& config, unsigned core) {
  return tokens_per_period(regulator_of(config), share_of(config, core));
}

std::vector<std::uint32_t> pooled_cores(const RunConfig& config) {
  std::vector<std::uint32_t> pooled(regulated_rows(config));
  for (unsigned core = 0; core < regulated_rows(config); ++core) pooled[core] = share_of(config, core) < 100 ? 1 : 0;
  return pooled;
}

std::int64_t global_budget(const RunConfig& config) {
  double shares = 0;
  std::int64_t budgets = 0;
  std::int64_t set_aside = 0;
  const std::vector pooled = pooled_cores(config);
  for (unsigned core = 0; core < regulated_rows(config); ++core) {
    if (core < config.soc.cores && config.is_idle(core)) continue;
    shares += share_of(config, core);
    budgets += budget_of(config, core);
    if (pooled[core] == 0) set_aside += budget_of(config, core);
  }
  const std::uint32_t share = regulator_of(config).global_share;
  constexpr double kRounding = 1e-9;
  if (share != 0 && share + kRounding < shares) {
    throw InputError(
        fmt::format("regulator.global_share = {} is less than the {:g} that the running cores' shares add up to", share,
                    shares),
        {.hint = "raise it, or set it to 0 for that sum; a core within its own budget is never halted"});
  }
  return std::max(budgets, tokens_per_period(regulator_of(config), share)) - set_aside;
}

std::int64_t dearest_read(const RegulatorConfig& regulator) {
  const std::array weights = weights_of(regulator);
  return std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
}

double tokens_spent(const RegulatorConfig& regulator, const CoreTally& tally, bool is_dma) {
  const std::array requests = {tally.llc_reads, tally.llc_writes, tally.mem_reads, tally.mem_writes};
  const std::array weights = weights_of(regulator, is_dma);
  return static_cast<double>(std::inner_product(requests.begin(), requests.end(), weights.begin(), std::uint64_t{0}));
}

double budget_used(const RegulatorConfig& regulator, std::int64_t budget, const RunResult& result, unsigned core) {
  const double allowed = static_cast<double>(budget) * static_cast<double>(result.measured_cycles) / regulator.period;
  return allowed > 0 ? tokens_spent(regulator, result.manager(core).measured, core == result.cores.size()) / allowed
                     : 0;
}

void add_bandwidths(const RegulatorConfig& regulator, RunResult& result) {
  for (unsigned core = 0; core < result.managers(); ++core) {
    const double tokens = tokens_spent(regulator, result.manager(core).measured, core == result.cores.size());
    result.stats.set(result.path_of(core, "bandwidth_percent"),
                     percent_of_peak(regulator, tokens, static_cast<double>(result.measured_cycles)));
  }
}

void check_token_range(const RunConfig& config, bool with_global_budget) {
  std::int64_t most = dearest_read(regulator_of(config)) * (regulator_of(config).period / kLeastRequestSpacing + 1);
  if (with_global_budget)
    most = std::max(most * regulated_rows(config), global_budget(config) * regulator_of(config).window);
  for (unsigned core = 0; core < regulated_rows(config); ++core) {
    const std::int64_t budget = budget_of(config, core);
    if (budget == 0) {
      throw InputError(
          fmt::format("{} = {} is less than one token per period", share_key(config, core), share_of(config, core)),
          {.hint = "raise the share, regulator.period or the weights"});
    }
    most = std::max(most, budget * regulator_of(config).window);
  }
  if (most <= kTokenLimit) return;
  throw InputError(
      fmt::format("a bucket or a period's spend could reach {} tokens, and the PE counts up to {}", most, kTokenLimit),
      {.hint = fmt::format("divide all regulator.weight_* by {} or more, or lower regulator.period or regulator.window",
                           most / kTokenLimit + 1)});
}

}  // namespace vp
