#include "platform/instruments/trace/instruction_trace.h"

#include <fmt/core.h>

#include <deque>

#include "platform/instruments/trace/trace_file.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"
#include "platform/soc/soc.h"

namespace vp {
namespace {

class InstructionTrace final : public Instrument {
 public:
  explicit InstructionTrace(Simulation& run)
      : soc_(run.soc),
        window_(*run.plan.config.debug.trace),
        code_(run.plan.images),
        pe_code_(soc_.apmu, run.plan.firmware, run.plan.loadables),
        pe_steps_(window_.to, [this](const PeLoop&) { return !opened_; }),
        pe_file_(run.folder / "pe.trace", isa::Isa::kRv32ImcCounters) {
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      harts_.emplace_back(window_.to, run.folder / fmt::format("hart{}.trace", hart));
      soc_.core(hart).tile.add_observer(harts_.back().steps);
    }
    soc_.apmu.add_observer(pe_steps_);
  }

  Cycle due() const override { return opened_ ? kNever : window_.from; }

  void serve() override {
    const Cycle elapsed = soc_.clock.elapsed();
    if (!opened_ && elapsed >= window_.from) {
      opened_ = true;
      // The twin may be skipping a loop of the PE by now. Any debug write ends that, and this one changes nothing.
      soc_.poke32(VP_APMU_BOOT_ADDRESS, soc_.peek32(VP_APMU_BOOT_ADDRESS));
    }
    // The last cycle waits: if the run ends in it, not all of it counts.
    if (elapsed != 0) write_before(elapsed - 1);
  }

  void finish(RunResult& result) override {
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      harts_[hart].most_instructions = result.cores[hart].whole_run.instructions;
    }
    write_before(result.cycles);
    for (Hart& hart : harts_) hart.file.close();
    pe_file_.close();
    if (result.cycles <= window_.from) result.warnings.push_back(missed_window("--trace", window_, result.cycles));
  }

 private:
  struct Hart {
    Hart(Cycle end, const std::filesystem::path& path) : steps(end), file(path, isa::Isa::kRv64Imac) {}

    HartSteps steps;
    TraceFile file;
    std::uint64_t instructions = 0;
    std::uint64_t most_instructions = kNever;
  };

  void write_before(Cycle cycle) {
    for (Hart& hart : harts_) {
      hart.steps.take(cycle, [&](const Step& step) {
        if (step.kind == Step::Kind::kInstruction && ++hart.instructions > hart.most_instructions) return;
        if (!window_.contains(step.cycle)) return hart.file.skip(step);
        hart.file.write(step, CodePlace::in(code_, step.pc));
      });
    }
    pe_steps_.take(cycle, [&](const Step& step) {
      if (window_.contains(step.cycle)) pe_file_.write(step, pe_code_.find(step.pc, step.instruction));
    });
  }

  Soc& soc_;
  CycleWindow window_;
  bool opened_ = window_.from == 0;
  CodeMap code_;
  PeCodeMap pe_code_;
  std::deque<Hart> harts_;
  PeSteps pe_steps_;
  TraceFile pe_file_;
};

}  // namespace

void register_trace(Registry& registry) {
  std::vector<std::string> files = {"pe.trace"};
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) files.push_back(fmt::format("hart{}.trace", hart));
  registry.instruments.push_back({.files = files, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.trace ? attach<InstructionTrace>(run) : nullptr;
                                  }});
}

std::string missed_window(std::string_view option, const CycleWindow& window, Cycle cycles) {
  return fmt::format("{} recorded nothing: its window begins at cycle {}, and the run had only {}", option, window.from,
                     cycles);
}

}  // namespace vp
