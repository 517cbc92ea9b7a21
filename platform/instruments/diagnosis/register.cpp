// Ends a run that has gone wrong, says why, and keeps the user informed of one that is slow.

#include <chrono>

#include "platform/instruments/diagnosis/co_runners.h"
#include "platform/instruments/diagnosis/hangs.h"
#include "platform/instruments/diagnosis/likely_causes.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

class HartStores final : public CoreObserver {
 public:
  HartStores(CounterStores& counters, unsigned hart) : counters_(counters), hart_(hart) { want_commits(false); }

  void on_store(const Store& store, Cycle now) override {
    if (CounterStores::covers(store.address)) counters_.on_store(store, hart_, now);
  }

 private:
  CounterStores& counters_;
  unsigned hart_;
};

class DiagnosisInstrument final : public Instrument {
 public:
  explicit DiagnosisInstrument(Simulation& simulation) : simulation_(simulation) {
    Soc& soc = simulation.soc;
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      soc.core(hart).tile.add_observer(stores_.emplace_back(counter_stores_, hart));
      soc.core(hart).tile.add_observer(interrupts_.emplace_back(hart));
      soc.plic.add_observer(interrupts_.back());
    }
    soc.apmu.add_observer(pe_);
  }

  void serve() override {
    if (simulation_.at_regular_stop()) warn_of_mistakes(run_.now());
    const RunListener& listener = simulation_.listener;
    if (listener.warning) warn_of_long_waits(listener);
    if (const auto now = std::chrono::steady_clock::now(); listener.activity && now >= next_activity_) {
      constexpr std::chrono::milliseconds kActivityInterval(100);
      next_activity_ = now + kActivityInterval;
      listener.activity(diagnosis_.activity());
    }
  }

  std::optional<Ending> verdict() const override {
    if (const auto overflow = diagnosis_.stack_overflow()) return Ending{RunStatus::kHung, *overflow};
    if (simulation_.unmapped) return Ending{RunStatus::kHung, diagnosis_.unmapped(*simulation_.unmapped)};
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      if (run_.harts[hart].traps().loop()) return Ending{RunStatus::kHung, diagnosis_.trap_loop(hart)};
    }
    if (const auto hang = find_hang(run_)) return Ending{RunStatus::kHung, *hang, /*is_fault=*/false};
    return std::nullopt;
  }

  void measure(RunResult& result) override {
    warn_of_mistakes(kNever);
    if (!simulation_.exited_hart()) return;
    // A program that has loaded the PE, and holds it again, may well leave cores halted.
    if (run_.plan.firmware || !run_.soc.apmu.pe_status().held)
      std::ranges::move(forgotten_halts(run_), std::back_inserter(result.warnings));
    std::ranges::move(parked_co_runners(run_, result), std::back_inserter(result.warnings));
  }

  void explain(const Ending& ending, std::vector<std::string>& lines) const override {
    const bool parked = std::ranges::any_of(run_.harts, [](const HartWatch& hart) { return hart.traps().parked(); });
    diagnosis_.add_state(ending.is_fault || parked, lines);
  }

 private:
  void warn_of_mistakes(Cycle now) {
    for (const CounterStores::DeadSelector& write : counter_stores_.take_dead_selectors(now))
      simulation_.warn(
          counter_stores_.warning_of(write, write.hart ? run_.place(write.pc) : run_.place_on_pe(write.pc)));
    for (unsigned hart = 0; hart < VP_NUM_CORES && !warned_of_fpu_; ++hart) {
      warned_of_fpu_ = run_.harts[hart].first_fpu_trap().has_value();
      if (warned_of_fpu_) simulation_.warn(diagnosis_.floating_point(hart));
    }
  }

  void warn_of_long_waits(const RunListener& listener) {
    // Several times the warm-up of stressors which fill the whole LLC.
    constexpr Cycle kLongWarmUp = 20'000'000;
    if (run_.now() >= kLongWarmUp && !std::exchange(warned_of_warm_up_, true)) {
      if (const std::optional<std::string> warm_up = unfinished_warm_up(run_)) listener.warning(*warm_up);
    }
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      if (warned_of_halt_[core] || !halted_for_good(run_, core)) continue;
      warned_of_halt_[core] = true;
      if (!ends_when_halted(run_, core)) listener.warning(never_resumed(run_, core));
    }
  }

  Simulation& simulation_;
  CounterStores counter_stores_{simulation_.soc.topology()};
  PeWatch pe_{counter_stores_};
  std::deque<HartStores> stores_;
  std::deque<InterruptWatch> interrupts_;
  RunState run_{simulation_, *simulation_.find<RegulationWatch>(), interrupts_, pe_, counter_stores_};
  Diagnosis diagnosis_{run_};
  std::array<bool, VP_NUM_CORES> warned_of_halt_{};
  bool warned_of_fpu_ = false;
  bool warned_of_warm_up_ = false;
  std::chrono::steady_clock::time_point next_activity_;
};

}  // namespace

void register_diagnosis(Registry& registry) { registry.instruments.push_back({.attach = attach<DiagnosisInstrument>}); }

}  // namespace vp
