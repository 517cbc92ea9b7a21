#include <fmt/format.h>
#include <span>

#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/regulation/cost_counters.h"
#include "platform/instruments/regulation/regulation.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

std::vector<Key> regulator_keys() {
  using Config = RegulatorConfig;
  constexpr std::int64_t kMaxWeight = 1'000'000;
  constexpr bool kOnlyForFirmware = true;
  std::vector<Key> keys = {
      {"regulator.period", integers(100, 100'000'000), field_of(&Config::period), "Cycles between polls",
       kOnlyForFirmware},
      {"regulator.window", integers(1, 1000), field_of(&Config::window), "A core may save up this many periods' budget",
       kOnlyForFirmware},
      {"regulator.lend", kBoolean, field_of(&Config::lend), "MemPol lends unused bandwidth", kOnlyForFirmware},
      {"regulator.global_share", integers(0, 100 * (VP_MAX_CORES + 1)), field_of(&Config::global_share),
       "MemPol lends up to this total, in percent of the peak; 0 for the running cores' shares", kOnlyForFirmware},
      {"regulator.peak_hit_rate", positive_up_to(1), field_of(&Config::peak_hit_rate),
       "What a share of 100% means, in LLC read hits per cycle"},
      {"regulator.weight_llc_read", integers(1, kMaxWeight), field_of(&Config::weight_llc_read), "Tokens per LLC read"},
      {"regulator.weight_llc_write", integers(0, kMaxWeight), field_of(&Config::weight_llc_write),
       "Tokens per LLC write"},
      {"regulator.weight_mem_read", integers(0, kMaxWeight), field_of(&Config::weight_mem_read),
       "Tokens per refill from DRAM"},
      {"regulator.weight_mem_write", integers(0, kMaxWeight), field_of(&Config::weight_mem_write),
       "Tokens per eviction to DRAM"},
  };
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    keys.push_back({fmt::format("core{}.share", core), positive_up_to(100),
                    [core](RunConfig& config) { return &config.part<Config>().shares.at(core); },
                    "The core's budget under a regulator, in percent of the peak rate", kOnlyForFirmware});
  }
  keys.push_back({"dma.share", positive_up_to(100), field_of(&Config::dma_share),
                  "The DMA engine's budget, as a core's", kOnlyForFirmware});
  return keys;
}

/// Their paths are from a core's `regulation`.
std::vector<FigureSpec> regulation_figures() {
  constexpr Worse kHigher = Worse::kHigher;
  return {
      {"budget", "Tokens per period; null for firmware that takes no budgets from the cores' shares"},
      {"budget_used",
       "The weighted requests of the measured region, over the budget for that time; 1 is the whole budget",
       "Most spent", "budgets", kHigher, Cores::kAll, 1},
      {"halts", "Those that took effect, in the whole run", "Halts"},
      {"deepest_debt", "The lowest level, as a positive number of tokens; 0 if it was never negative. Needs the log"},
      {"worst_halt_delay", "The longest time from the APMU raising a halt until the core slept", "Worst halt delay",
       "cycles", kHigher},
      {"mean_halt_delay", "The mean of those times", "Mean halt delay", "cycles"},
      {"overshoot", "The deepest debt, in periods' budgets. A loan from MemPol is none. Needs the log", "Overshoot",
       "budgets", kHigher},
      {"measured_overshoot",
       "The same from the start of the measured region on. At boot a core runs up a debt before it can be halted, "
       "which can hide a later one",
       "Measured overshoot", "budgets", kHigher},
      {"loop_cycles",
       "The longest time between two waits of the PE, other components included; 0 if it never waits. Like the next "
       "three, the same for all cores",
       "PE cycles", "per loop", std::nullopt, Cores::kVictim},
      {"missed_periods", "Periods that passed without a poll. Needs the log", "Missed periods", "", kHigher,
       Cores::kVictim},
      {"late_timers", "Deadlines that had passed when the PE came to wait for them", "Late timers", "", kHigher,
       Cores::kVictim},
      {"period", "The firmware's period in cycles, if that is known"},
  };
}

void add_figures(Registry& registry) {
  registry.add_figures(
      {// Starving the others is the cheap way to shield a victim.
       {.path = "cores[*].bandwidth_percent",
        .about = "The weighted requests of the measured region, in percent of the peak rate: comparable with a share",
        .label = "Bandwidth",
        .unit = "%",
        .worse = Worse::kLower,
        .cores = Cores::kOthers,
        .shown = Shown::kAsHeadline},
       non_numeric("cores[*].regulation",
                   "Null unless the firmware halts cores, or keeps the log of `vp/regulator_log.h`")});
  for (FigureSpec figure : regulation_figures()) {
    figure.path.insert(0, "cores[*].regulation.");
    figure.shown = Shown::kWhenMoved;
    registry.figures.push_back(figure);
    figure.path.replace(0, figure.path.find('.'), "dma");
    if (figure.cores == Cores::kVictim) figure = {figure.path};  // The same for all, and shown once.
    figure.about.clear();
    figure.label.insert(0, figure.label.empty() ? "" : "DMA: ");
    registry.figures.push_back(figure);
  }
  registry.add_figures({{.path = "dma.bandwidth_percent",
                         .label = "DMA's bandwidth",
                         .unit = "%",
                         .worse = Worse::kLower,
                         .shown = Shown::kAsHeadline}});
  registry.absent.set("dma.regulation", nullptr);
  registry.add_figures({non_numeric(
      "cores[*].periods",
      "Null without the log. The polling periods that lie wholly in the measured region: `after_halt` or "
      "`after_resume` if one begins with that command, `halted` if the last command was a halt, and else `full`. Each "
      "kind has its `count`, and the mean `llc_reads`, `llc_writes`, `mem_reads` and `mem_writes` as logged, which are "
      "null if the count is 0. MemGuard logs no halts, so its kinds say little")});
  for (const char* kind : kPeriodKinds) {
    registry.add_figures({{fmt::format("cores[*].periods.{}.count", kind)}});
    for (const char* mean : kRequestKinds) registry.add_figures({{fmt::format("cores[*].periods.{}.{}", kind, mean)}});
  }
  for (unsigned core = 0; core < VP_MAX_CORES; ++core)
    registry.absent.tree["cores"][core] = {{"bandwidth_percent", 0.0}, {"regulation", nullptr}, {"periods", nullptr}};
}

/// With no share to hold it to, a program is left as it would start on its own.
bool limits_a_hart(const RunPlan& plan) {
  const auto& shares = plan.config.part<RegulatorConfig>().shares;
  return plan.firmware && may_halt(*plan.firmware) &&
         std::ranges::any_of(std::span(shares).first(plan.config.bare_harts), [](auto share) { return share < 100; });
}

/// The kernel's timer ticks 100 times a second, and each tick runs from cold caches.
std::optional<std::string> starved_by_ticks(const RunConfig& config) {
  constexpr double kReadsPerTick = 1600;
  constexpr double kMicrosecondsPerTick = 10'000;
  const RegulatorConfig& regulator = regulator_of(config);
  for (unsigned core = 0; core < config.soc.cores; ++core) {
    const double share = regulator.shares[core];
    const double reads = share / 100 * regulator.peak_hit_rate * kMicrosecondsPerTick * config.soc.clock.megahertz;
    if (config.is_idle(core) || share >= 100 || reads >= 2 * kReadsPerTick) continue;
    return fmt::format(
        "core{}.share = {} allows {:.0f} LLC reads for each tick of Linux's timer, and the tick takes about {:.0f}, so "
        "programs will hardly move; raise the share, or soc.clock_mhz",
        core, share, reads, kReadsPerTick);
  }
  return std::nullopt;
}

void hand_over_settings(RunPlan& plan, PreparedRun& run) {
  if (!plan.firmware) return;
  Image& firmware = *plan.firmware;
  const RunConfig& config = plan.config;
  if (!plan.has_halt_handler() && may_halt(firmware)) {
    const char* const remedy = config.boots_linux() ? "; the driver's needs our initramfs, and a vmlinux that has it"
                                                    : "; a coreN.share below 100 brings the stub's";
    run.notices.push_back(fmt::format("{} cannot halt a program that has no halt handler of its own{}", firmware.name,
                                      config.boots_from_rom() ? "" : remedy));
  }
  if (const auto notice = starved_by_ticks(config); notice && plan.driver_code && may_halt(firmware))
    run.notices.push_back(*notice);
  if (regulator_of(config).dma_share < 100 && config.part<DmaConfig>().is_present() && config.has_firmware() &&
      !firmware.find("vp_param_dma_budget"))
    run.notices.push_back(
        fmt::format("{} declares no parameter dma_budget, so dma.share has no effect", firmware.name));
  if (regulator_of(config).dma_share < 100 && !config.part<DmaConfig>().is_present())
    run.notices.emplace_back("dma.share has no effect without soc.dma or dma.traffic");
  if (!config.is_scenario() && !has_built_in_regulator(config)) {
    std::ranges::move(unused_regulator_settings(firmware, config), std::back_inserter(run.notices));
    return;
  }
  const auto [notices, skipped] = set_regulator_parameters(firmware, config);
  run.notices.insert(run.notices.end(), notices.begin(), notices.end());
  if (skipped.empty() || is_built_in_firmware(config.pe_firmware)) return;
  run.replacement_notice =
      fmt::format("{} declares no parameter for {}: skipped", firmware.name, fmt::join(skipped, ", "));
}

}  // namespace

void register_regulation(Registry& registry) {
  registry.add_keys(regulator_keys());
  add_figures(registry);
  registry.firmware.insert(registry.firmware.end(), kBuiltInRegulators.begin(), kBuiltInRegulators.end());
  const auto link = [](const RunConfig& config, std::optional<unsigned> core, CompileJob& job) {
    if (!core) allot_cost_counters(config, job);
  };
  registry.instruments.push_back({.files = {kRegulatorFile},
                                  .link = link,
                                  .needs_stub = limits_a_hart,
                                  .prepare = hand_over_settings,
                                  .attach = attach<RegulationWatch>});
}

}  // namespace vp
