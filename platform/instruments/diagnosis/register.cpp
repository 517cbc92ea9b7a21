// Ends a run that has gone wrong, says why, and keeps the user informed of one that is slow.

#include <chrono>

#include "platform/instruments/diagnosis/diagnosis.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

class HartStores final : public CoreObserver {
 public:
  HartStores(CounterStores& counters, unsigned hart) : counters_(counters), hart_(hart) {
    want_commits(false);
    want_only_stores_to();
  }

  void on_store(const Store& store, Cycle now) override {
    if (is_in_counters(store.address)) counters_.on_store(store, hart_, now);
  }

 private:
  CounterStores& counters_;
  unsigned hart_;
};

class DiagnosisInstrument final : public Instrument {
 public:
  explicit DiagnosisInstrument(Simulation& simulation) : run_{simulation} {
    Soc& soc = simulation.soc;
    for (unsigned hart = 0; hart < run_.soc.cores(); ++hart) {
      soc.core(hart).tile.add_observer(stores_.emplace_back(run_.counter_stores, hart));
      soc.core(hart).tile.add_observer(run_.interrupts.emplace_back(hart));
      soc.plic.add_observer(run_.interrupts.back());
    }
    soc.apmu.add_observer(run_.pe);
  }

  void serve() override {
    if (run_.simulation.at_regular_stop()) warn_of_mistakes(run_.now());
    const RunListener& listener = run_.simulation.listener;
    if (listener.warning) warn_of_long_waits(listener);
    if (const auto now = std::chrono::steady_clock::now(); listener.activity && now >= next_activity_) {
      constexpr std::chrono::milliseconds kActivityInterval(100);
      next_activity_ = now + kActivityInterval;
      listener.activity(activity_of(run_));
    }
  }

  std::optional<Ending> verdict() const override { return find_ending(run_); }

  void measure(RunResult& result) override {
    warn_of_mistakes(kNever);
    if (!run_.simulation.exited_hart()) return;
    // A program that has loaded the PE, and holds it again, may well leave cores halted.
    if (run_.plan.firmware || !run_.soc.apmu.pe_status().held)
      std::ranges::move(forgotten_halts(run_), std::back_inserter(result.warnings));
    std::ranges::move(parked_co_runners(run_, result), std::back_inserter(result.warnings));
  }

  void finish(RunResult& result) override {
    // After a good end, a trap that is left is one that a handler is still serving, or that a test has provoked.
    for (unsigned hart = 0; hart < run_.soc.cores(); ++hart) {
      if (run_.harts[hart].fpu_trap() && (result.status != RunStatus::kFinished || run_.harts[hart].parked()))
        result.warnings.push_back(floating_point_warning(run_, hart));
    }
  }

  void explain(const Ending& ending, std::vector<std::string>& lines) const override {
    const bool parked = std::ranges::any_of(run_.harts, [](const HartWatch& hart) { return hart.parked(); });
    add_state(run_, ending.is_fault || parked, lines);
  }

 private:
  void warn_of_mistakes(Cycle now) {
    for (const CounterStores::DeadSelector& write : run_.counter_stores.take_dead_selectors(now))
      run_.simulation.warn(
          run_.counter_stores.warning_of(write, write.hart ? run_.place(write.pc) : run_.place_on_pe(write.pc)));
  }

  void warn_of_long_waits(const RunListener& listener) {
    // Several times the warm-up of stressors which fill the whole LLC. Linux may boot first, and clears their pages.
    const Cycle long_warm_up = run_.plan.config.boots_linux() ? 250'000'000 : 20'000'000;
    if (run_.now() >= long_warm_up && !std::exchange(warned_of_warm_up_, true)) {
      if (const std::optional<std::string> warm_up = unfinished_warm_up(run_)) listener.warning(*warm_up);
    }
    for (unsigned core = 0; core < run_.soc.cores(); ++core) {
      if (warned_of_halt_[core] || !halted_for_good(run_, core)) continue;
      warned_of_halt_[core] = true;
      if (!ends_when_halted(run_, core)) listener.warning(never_resumed(run_, core));
    }
  }

  RunState run_;
  std::deque<HartStores> stores_;
  std::array<bool, VP_MAX_CORES> warned_of_halt_{};
  bool warned_of_warm_up_ = false;
  std::chrono::steady_clock::time_point next_activity_;
};

}  // namespace

void register_diagnosis(Registry& registry) { registry.instruments.push_back({.attach = attach<DiagnosisInstrument>}); }

}  // namespace vp
