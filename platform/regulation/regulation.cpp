#include "platform/regulation/regulation.h"

#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/regulation/tokens.h"

namespace vp {

std::vector<std::string> set_regulator_parameters(Image& firmware, const RunConfig& config) {
  if (firmware.find("vp_param_budgets")) check_token_range(config);
  std::array<std::uint32_t, VP_NUM_CORES> budgets{};
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) budgets[core] = budget_of(config, core);

  std::vector<std::string> skipped;
  const auto set = [&](const char* symbol, const char* keys, std::span<const std::uint32_t> words) {
    if (!firmware.set_words(symbol, words)) skipped.emplace_back(keys);
  };
  set("vp_param_period", "regulator.period", {&config.regulator.period, 1});
  set("vp_param_window", "regulator.window", {&config.regulator.window, 1});
  set("vp_param_weights", "regulator.weight_*", weights_of(config.regulator));
  set("vp_param_budgets", "the cores' shares", budgets);
  return skipped;
}

RegulationWatch::RegulationWatch(Soc& soc, const RunConfig& config, const Image* firmware,
                                 const std::filesystem::path& folder)
    : config_(config) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    soc.core(core).tile.add_observer(halts_.emplace_back(core));
    soc.apmu.interrupts.bind(halts_.back());
  }
  const auto ring = firmware != nullptr ? firmware->find("vp_regulator_log") : std::nullopt;
  if (ring && ring->size == sizeof(VpRegulatorLog)) log_.emplace(soc, ring->address, folder / "regulator.csv");
}

void RegulationWatch::serve() {
  if (log_ && !log_->drain()) log_overrun_ = true;
}

std::optional<std::string> RegulationWatch::fault() const {
  if (log_overrun_) return "the firmware overwrote its regulator log before it could be drained";
  return std::nullopt;
}

Cycle RegulationWatch::expected_until(unsigned core) const {
  if (!log_ || !halts_[core].halted() || !log_->in_debt(core)) return 0;
  return log_->last_poll() + config_.regulator.period + RegulatorLog::kDrainCycles;
}

void RegulationWatch::finish(RunResult& result) {
  if (!log_) return;
  log_->close();
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    CoreResult& core = result.cores[index];
    const std::int64_t budget = budget_of(config_, index);
    const double allowed =
        static_cast<double>(budget) * static_cast<double>(result.measured_cycles) / config_.regulator.period;
    core.regulation = {.budget = budget,
                       .budget_used = allowed > 0 ? tokens_spent(config_.regulator, core.measured) / allowed : 0,
                       .halts = halts_[index].halts(),
                       .deepest_debt = log_->deepest_debt(index),
                       .worst_halt_delay = halts_[index].worst_delay()};
  }
}

}  // namespace vp
