#include "platform/regulation/parameters.h"

#include <fmt/core.h>

#include <cmath>

#include "common/input_error.h"
#include "platform/regulation/pe_period.h"
#include "platform/regulation/tokens.h"

namespace vp {
namespace {

void check_history(const Image& firmware, const RunConfig& config) {
  const auto most = firmware.find("vp_longest_window");
  const auto given = config.parameters.find("window");
  const std::uint32_t window = given != config.parameters.end() ? given->second.at(0) : config.regulator.window;
  if (!most || window <= most->address) return;
  throw InputError(fmt::format("the window is {} polls, and {} remembers {}", window, firmware.name, most->address),
                   {.hint = "lower regulator.window; a longer regulator.period spans the same time"});
}

void check_quotas(const RunConfig& config) {
  const std::int64_t price = dearest_read(config.regulator);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (budget_of(config, core) >= price) continue;
    const double share = config.cores[core].share;
    const double period = static_cast<double>(price) / (share / 100 * peak_token_rate(config.regulator));
    throw InputError(
        fmt::format("core{}.share = {} gives MemGuard a quota of less than one read per period, so the "
                    "core would never run",
                    core, share),
        {.hint = fmt::format("raise the share, or regulator.period to {:.0f} or more", std::ceil(period))});
  }
}

}  // namespace

std::vector<std::string> set_regulator_parameters(Image& firmware, const RunConfig& config) {
  const bool lends = config.regulator.lend && firmware.find("vp_param_global_budget");
  if (firmware.find("vp_param_budgets")) check_token_range(config, lends);
  if (firmware.find("vp_component_memguard")) check_quotas(config);
  check_history(firmware, config);
  std::array<std::uint32_t, VP_NUM_CORES> budgets{};
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) budgets[core] = budget_of(config, core);

  std::vector<std::string> skipped;
  const auto set = [&](const char* symbol, const char* keys, std::span<const std::uint32_t> words) {
    if (!firmware.set_words(symbol, words)) skipped.emplace_back(keys);
  };
  set("vp_param_period", "regulator.period", std::array{firmware.find("vp_param_period") ? pe_period(config) : 0});
  set("vp_param_window", "regulator.window", {&config.regulator.window, 1});
  set("vp_param_weights", "regulator.weight_*", weights_of(config.regulator));
  set("vp_param_budgets", "the cores' shares", budgets);
  firmware.set_words("vp_param_global_budget",
                     std::array{static_cast<std::uint32_t>(lends ? global_budget(config) : 0)});
  firmware.set_words("vp_param_mempol_pool", pooled_cores(config));
  return skipped;
}

}  // namespace vp
