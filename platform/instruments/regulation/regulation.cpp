#include "platform/instruments/regulation/regulation.h"

#include <fmt/core.h>

#include <tuple>

#include "common/text.h"
#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/counters/counter_spec.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/regulation/cost_counters.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp {
namespace {

/// In the PE's cycles.
std::optional<std::uint32_t> declared_period(const Image& firmware) {
  const auto words = parameter_of(firmware, "period");
  return words.size() == 1 && words.front() != 0 ? std::optional(words.front()) : std::nullopt;
}

/// The run's settings, unless the firmware holds others: its own, or those of `params.*`.
RegulatorConfig settings_of(const Image& firmware, const RunConfig& config) {
  RegulatorConfig settings = regulator_of(config);
  if (const auto period = declared_period(firmware)) settings.period = config.soc.apmu.ratio().to_soc(*period);
  const auto weights = parameter_of(firmware, "weights");
  if (weights.size() == VP_NUM_COSTS) {
    std::tie(settings.weight_llc_read, settings.weight_llc_write, settings.weight_mem_read, settings.weight_mem_write) =
        std::tie(weights[0], weights[1], weights[2], weights[3]);
  }
  return settings;
}

}  // namespace

RegulationWatch::RegulationWatch(Simulation& run)
    : run_(run),
      settings_(settings_of(firmware_, config_)),
      timers_(firmware_.find(symbols::kIdle), declared_period(firmware_)) {
  const auto ring = firmware_.find(symbols::kPollLog);
  const std::uint32_t rows = run.plan.halt_channels() | (regulates_dma(config_) ? 1U << soc_.cores() : 0);
  if (ring && RegulatorLog::rows_in(*ring) != 0) log_.emplace(soc_, *ring, rows, run.folder / kRegulatorFile);
  if (const auto idle = firmware_.find(symbols::kIdle)) soc_.apmu.add_observer(loop_.emplace(*idle));
  soc_.apmu.add_observer(timers_);
}

void RegulationWatch::serve() {
  if (!log_) return;
  log_->table().measure(run_.roi.region_start(), run_.roi.region_end());
  log_overrun_ |= !log_->drain();
}

void RegulationWatch::serialize(Archive& archive) {
  if (log_) archive.part(Soc::monitor_part("regulator log"), [&] { log_->serialize(archive); });
}

std::optional<Ending> RegulationWatch::verdict() const {
  for (unsigned core = 0; can_halt_ && core < soc_.cores(); ++core) {
    if (!run_.plan.starts[core] || !halts_[core].ignores_command()) continue;
    const char* const rule = run_.plan.driver_code
                                 ? "the kernel has kept its interrupts masked, or has replaced the driver's stvec"
                                 : "a program with its own trap vector must call vp_serve_halt() of <vp/trap.h> from "
                                   "it, and none may keep mie.MEIE or mstatus.MIE clear";
    return Ending{RunStatus::kFailed,
                  fmt::format("core {} does not acknowledge a halt, so it would run unregulated; {}", core, rule)};
  }
  if (!log_overrun_) return std::nullopt;
  return Ending{RunStatus::kHung, "the firmware overwrote its regulator log before it could be drained"};
}

Cycle RegulationWatch::latest_wait() const {
  soc_.apmu.flush_commits();
  return soc_.apmu.ratio().to_soc(timers_.latest_wait());
}

Cycle RegulationWatch::polling_cycles() const { return std::max<Cycle>(settings_.period, latest_wait()); }

Cycle RegulationWatch::expected_until(unsigned core) const {
  constexpr Cycle kPollsToResume = 32;
  const std::optional<Cycle> since = halts_[core].halted_since();
  if (since && !log_ && run_.plan.firmware) return *since + kPollsToResume * latest_wait();
  // An overflow halts a core between polls, with no debt in the log.
  if (!log_ || !since || (!log_->in_debt(core) && *since < log_->last_poll())) return 0;
  return log_->last_poll() + settings_.period + kStopCycles;
}

void RegulationWatch::warn_of_lost_halts(std::vector<std::string>& warnings) const {
  // A kernel masks interrupts for thousands as a matter of course, which `worst_halt_delay` shows. This is far more.
  const std::uint64_t prompt_answer = run_.plan.driver_code ? 50'000 : 100;
  for (unsigned core = 0; core < soc_.cores(); ++core) {
    if (const std::uint64_t commits = halts_[core].most_unanswered_commits(); commits > prompt_answer) {
      warnings.push_back(fmt::format(
          "core {} ran unregulated for {} instructions, with a halt unanswered while its interrupts were masked", core,
          commits));
    }
    if ((run_.plan.halt_channels() >> core & 1) == 0) continue;
    const unsigned channel = VP_HALT_CHANNEL0 + core;
    if (firmware_.find(symbols::kHaltedCores) && soc_.peek32(counter_address(channel, VP_COUNTER_EVENT_SEL)) != 0) {
      warnings.push_back(
          fmt::format("the firmware counts events on counter {}, which is the channel that halts core {}; use another",
                      channel, core));
    }
  }
}

bool RegulationWatch::regulates() const {
  // Firmware that can halt is a regulator also in a run that gives it no cause to.
  if (log_ || (can_halt_ && firmware_.find(symbols::kHaltedCores))) return true;
  return std::ranges::any_of(halts_, [](const HaltWatch& core) { return core.halts() != 0; });
}

std::optional<Cycle> RegulationWatch::period(const TimerWatch::Figures& timers) const {
  if (const auto declared = declared_period(firmware_)) return soc_.apmu.ratio().to_soc(*declared);
  if (timers.period && regulates()) return soc_.apmu.ratio().to_soc(*timers.period);
  return std::nullopt;
}

Regulation RegulationWatch::account_of(unsigned core, const RunResult& result) {
  const auto budgets = parameter_of(firmware_, "budgets");
  const bool has_budgets =
      core < soc_.cores() && (budgets.size() == soc_.cores() || budgets.size() == VP_CORE_PLACES(soc_.cores()));
  const std::int64_t budget = has_budgets ? budgets[core] : budget_of(config_, core);
  if (log_) {
    Regulation logged = log_->table().regulation(core, settings_, budget, result);
    logged.missed_periods = log_->missed_periods();
    return logged;
  }
  // Other budgets than the shares' need not be in tokens.
  if (!has_budgets || budget != budget_of(config_, core)) return {};
  return {.budget = budget, .budget_used = budget_used(settings_, budget, result, core)};
}

void RegulationWatch::measure(RunResult& result) {
  add_bandwidths(regulator_of(config_), result);
  if (can_halt_) warn_of_lost_halts(result.warnings);
  soc_.apmu.flush_commits();
  const TimerWatch::Figures timers = timers_.figures();
  const Cycle loop_cycles = loop_ ? loop_->longest() : timers.loop_cycles;
  const std::optional<Cycle> period_cycles = period(timers);
  if (const std::uint64_t missed = log_ ? log_->missed_periods() : 0; missed != 0) {
    result.warnings.push_back(
        fmt::format("the PE cannot hold regulator.period = {}: it missed {} of {} periods, and the cores lost that "
                    "budget; its loop takes up to {} cycles, so raise the period above that",
                    settings_.period, missed, missed + log_->polls(), loop_cycles));
  } else if (!log_ && period_cycles && loop_cycles > period_cycles && (regulates() || timers.late_timers != 0)) {
    result.warnings.push_back(fmt::format(
        "the PE cannot hold its period of {} cycles: its loop takes up to {} cycles{}; shorten the loop, or raise the "
        "period above that",
        *period_cycles, loop_cycles,
        timers.late_timers != 0 ? ", and it was late for " + counted(timers.late_timers, "timer") : ""));
  }
  if (!regulates()) return;
  for (unsigned index = 0; index < regulated_rows(config_); ++index) {
    Regulation regulation = account_of(index, result);
    if (index < soc_.cores()) {
      regulation.halts = halts_[index].halts();
      regulation.worst_halt_delay = halts_[index].worst_delay();
      regulation.mean_halt_delay = halts_[index].mean_delay();
    }
    regulation.loop_cycles = loop_cycles;
    regulation.late_timers = timers.late_timers;
    regulation.period = period_cycles;
    result.stats.set(result.path_of(index, "regulation"), regulation);
  }
  if (!log_) return;
  // A run that is cut short before its region has an empty one.
  log_->table().measure(result.measured_from, run_.roi.region_end());
  log_->table().add_periods(result, soc_.cores());
  log_->table().close();
}

}  // namespace vp
