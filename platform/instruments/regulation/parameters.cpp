#include "platform/instruments/regulation/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "common/input_error.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp {
namespace {

/// regulator.period in cycles of the PE. Throws InputError unless that is a whole number: a rounded period would skew
/// every budget.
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

void check_history(const Image& firmware, const RunConfig& config) {
  const auto most = firmware.find("vp_longest_window");
  const auto given = config.parameters.find("window");
  const std::uint32_t window = given != config.parameters.end() ? given->second.at(0) : regulator_of(config).window;
  if (!most || window <= most->address) return;
  throw InputError(fmt::format("the window is {} polls, and {} remembers {}", window, firmware.name, most->address),
                   {.hint = "lower regulator.window; a longer regulator.period spans the same time"});
}

void check_quotas(const RunConfig& config) {
  const std::int64_t price = dearest_read(regulator_of(config));
  for (unsigned core = 0; core < config.soc.cores; ++core) {
    if (budget_of(config, core) >= price) continue;
    const double share = regulator_of(config).shares[core];
    const double period = static_cast<double>(price) / (share / 100 * peak_token_rate(regulator_of(config)));
    throw InputError(
        fmt::format("core{}.share = {} gives MemGuard a quota of less than one read per period, so the "
                    "core would never run",
                    core, share),
        {.hint = fmt::format("raise the share, or regulator.period to {:.0f} or more", std::ceil(period))});
  }
}

struct RegulatorSetting {
  std::string parameter;
  std::string keys;
  std::vector<std::uint32_t> words;
};

std::vector<RegulatorSetting> regulator_settings(const RunConfig& config, std::uint32_t period) {
  const std::array weights = weights_of(regulator_of(config));
  std::vector<std::uint32_t> budgets(config.soc.cores);
  for (unsigned core = 0; core < config.soc.cores; ++core) budgets[core] = budget_of(config, core);
  return {{"period", "regulator.period", {period}},
          {"window", "regulator.window", {regulator_of(config).window}},
          {"weights", "regulator.weight_*", {weights.begin(), weights.end()}},
          {"budgets", "the cores' shares", budgets}};
}

/// For firmware that was written for four cores.
void fit_to_boards_cores(const Image& firmware, const RunConfig& config, std::vector<std::uint32_t>& budgets) {
  if (parameter_of(firmware, "budgets").size() != VP_BOARD_CORES) return;
  if (config.soc.cores > VP_BOARD_CORES) {
    throw InputError(
        fmt::format("the firmware has budgets for {} cores, and the SoC has {}", VP_BOARD_CORES, config.soc.cores),
        {.where = firmware.name, .hint = "declare budgets[VP_NUM_CORES], and build it for this SoC"});
  }
  budgets.resize(VP_BOARD_CORES, budgets.back());
}

}  // namespace

std::vector<std::uint32_t> parameter_of(const Image& firmware, const std::string& name) {
  const std::optional<Image::Symbol> symbol = firmware.find(symbols::kParameter + name);
  std::vector<std::uint32_t> words(symbol ? symbol->size / sizeof(std::uint32_t) : 0);
  const std::size_t bytes = std::span(words).size_bytes();
  if (bytes != 0) std::memcpy(words.data(), firmware.bytes_at(symbol->address, bytes).data(), bytes);
  return words;
}

bool has_built_in_regulator(const RunConfig& config) {
  return std::ranges::any_of(config.pe_files(),
                             [](const std::string& name) { return std::ranges::count(kBuiltInRegulators, name) != 0; });
}

RegulatorParameters set_regulator_parameters(Image& firmware, const RunConfig& config) {
  const bool lends = regulator_of(config).lend && firmware.find("vp_param_global_budget");
  if (firmware.find("vp_param_budgets")) check_token_range(config, lends);
  if (firmware.find("vp_component_memguard")) check_quotas(config);
  check_history(firmware, config);

  RegulatorParameters outcome;
  const bool is_users = !has_built_in_regulator(config);
  const auto set = [&](const RegulatorSetting& setting) {
    const std::vector<std::uint32_t> declared = parameter_of(firmware, setting.parameter);
    if (!firmware.set_words(symbols::kParameter + setting.parameter, setting.words)) return false;
    if (is_users && !config.parameters.contains(setting.parameter)) {
      outcome.notices.push_back(fmt::format("{0} declares {1} = {2}, but gets {3}: {4}; set that, or params.{1}",
                                            firmware.name, setting.parameter, fmt::join(declared, " "), setting.keys,
                                            fmt::join(setting.words, " ")));
    }
    return true;
  };
  for (auto setting : regulator_settings(config, firmware.find("vp_param_period") ? pe_period(config) : 0)) {
    if (setting.parameter == "budgets") fit_to_boards_cores(firmware, config, setting.words);
    if (!set(setting)) outcome.skipped.push_back(setting.keys);
  }
  set({"global_budget", "regulator.global_share", {static_cast<std::uint32_t>(lends ? global_budget(config) : 0)}});
  set({"dma_budget", "dma.share", {static_cast<std::uint32_t>(budget_of(config, config.soc.cores))}});
  std::vector<std::uint32_t> pool = pooled_cores(config);
  pool.resize(parameter_of(firmware, "mempol_pool").size());
  firmware.set_words("vp_param_mempol_pool", pool);
  return outcome;
}

std::vector<std::string> unused_regulator_settings(const Image& firmware, const RunConfig& config) {
  // With the same settings, budgets differ only if the shares do.
  RunConfig plain;
  plain.soc.cores = config.soc.cores;
  RunConfig shares = plain;
  shares.part<RegulatorConfig>().shares = regulator_of(config).shares;
  std::vector<RegulatorSetting> given = regulator_settings(config, regulator_of(config).period);
  given.back() = regulator_settings(shares, 0).back();
  const std::vector<RegulatorSetting> defaults = regulator_settings(plain, RegulatorConfig().period);
  std::vector<std::string> notices;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const auto& [parameter, keys, words] = given[index];
    if (words == defaults[index].words || parameter_of(firmware, parameter).size() != words.size()) continue;
    notices.push_back(fmt::format("{} gets {} only in a scenario; set params.{}", firmware.name, keys, parameter));
  }
  return notices;
}

}  // namespace vp
