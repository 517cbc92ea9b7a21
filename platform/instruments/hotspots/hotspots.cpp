// Finds where each core's time went, for --hotspots.

#include <fmt/core.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "common/csv.h"
#include "common/output_file.h"
#include "platform/instruments/hotspots/call_tree.h"
#include "platform/instruments/hotspots/hotspots_config.h"
#include "platform/instruments/profile/true_counts.h"
#include "platform/instruments/trace/call_stack.h"
#include "platform/instruments/trace/core_code.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr const char* kTableFile = "hotspots.csv";
constexpr const char* kStacksFile = "hotspots.folded";

/// Feeds one core's steps and counts to its tree. Under Linux, a core with a program leaves out all other processes.
class CoreHotspots final : public CoreObserver {
 public:
  CoreHotspots(Simulation& run, unsigned core, CoreCode& code, SuspendedTasks& suspended)
      : core_(core),
        code_(code),
        suspended_(suspended),
        tasks_(linux::TaskWatch::of(run, core)),
        shows_one_process_(tasks_ != nullptr && run.plan.config.cores[core].program != kIdleProgram),
        counts_(core),
        halt_handler_(run.plan.driver_code) {
    run.soc.core(core).tile.add_observer(*this);
    run.soc.core(core).spu.link.add_observer(counts_.core_link());
    run.soc.memory_spu.link.add_observer(counts_.memory_link());
  }

  unsigned core() const { return core_; }
  CallTree& tree() { return calls_.track(); }

  void on_commit(const Commit& commit, Cycle now) override {
    follow(step_of(commit, now, tasks_));
    counts_.count(commit);
  }

  void on_trap(const Trap& trap, Cycle now) override { follow(step_of(trap, now, tasks_)); }

  void on_wait(bool waiting, Cycle now) override {
    if (finished_ || !is_shown()) return;
    tree().reach(counts_.read(now));
    tree().settle();
    wake(now);
    if (waiting) tree().open({halt_handler_.runs() ? "[halted]" : "[wfi]"}, now);
  }

  void warn_of_gaps(std::vector<std::string>& warnings) const {
    const auto warn = [&](const char* what) {
      warnings.push_back(fmt::format("the hotspots of core {} leave out what its process ran {}", core_, what));
    };
    if (shows_one_process_ && tasks_->process_has_strayed()) warn("on other cores");
    if (shows_one_process_ && tasks_->process_was_replaced()) warn("after it called exec");
  }

  /// Ends the calls that are open, and ignores all that follows.
  void finish(Cycle end) {
    on_wait(false, end);
    calls_.clear(end);
    finished_ = true;
  }

 private:
  bool is_shown() const { return !shows_one_process_ || tasks_->runs_own_process(); }

  void follow(const Step& step) {
    if (finished_) return;
    wake(step.cycle);
    tree().reach(counts_.read(step.cycle));
    halt_handler_.follow(step);
    if (tasks_ != nullptr && step.task != task_) switch_tasks(step);
    if (!is_shown()) return;
    calls_.follow(step, code_.find(step, !shows_one_process_));
    tree().settle();
  }

  void switch_tasks(const Step& step) {
    tree().settle();
    if (shows_one_process_) tree().skip();
    task_ = step.task;
    calls_.switch_to(is_shown() ? task_ : std::nullopt, suspended_, step.cycle);
  }

  /// Sleep is a frame of the tree that the stack does not have.
  void wake(Cycle now) {
    if (tree().depth() > calls_.depth()) tree().close(now);
  }

  unsigned core_;
  CoreCode& code_;
  SuspendedTasks& suspended_;
  /// Null without Linux.
  const linux::TaskWatch::Core* tasks_;
  bool shows_one_process_;
  std::optional<linux::Task> task_;
  TrueCounts counts_;
  CallStack<CallTree> calls_{{}, isa::Isa::kRv64Gc, TailCaller::kStaysOpen};
  HaltHandler halt_handler_;
  bool finished_ = false;
};

class Hotspots final : public Instrument {
 public:
  explicit Hotspots(Simulation& run) : run_(run) {
    for (const unsigned core : run.started_harts()) cores_.emplace_back(run, core, code_, suspended_);
  }

  void serve() override {
    for (CoreHotspots& core : cores_) core.tree().set_region(run_.roi.region_start(), run_.roi.region_end());
  }

  void measure(RunResult& result) override {
    serve();
    OutputFile table(run_.folder / kTableFile);
    OutputFile stacks(run_.folder / kStacksFile);
    table.write(header());
    for (CoreHotspots& core : cores_) {
      core.finish(result.cycles);
      core.warn_of_gaps(result.warnings);
      const std::vector<CallTree::Function> functions = core.tree().ranked();
      for (const CallTree::Function& function : functions) table.write(row(core.core(), function));
      core.tree().write_folded(fmt::format("core{}", core.core()), stacks);
      if (core.core() == run_.plan.config.victim()) result.stats.set("hotspots", figures(functions));
    }
    table.close();
    stacks.close();
  }

 private:
  static std::string header() {
    std::string text = "core,function,calls";
    for (const EventField& field : kEventFields) text += fmt::format(",own_{0},total_{0}", field.name);
    return text + ",measured_cycles\n";
  }

  static std::string row(unsigned core, const CallTree::Function& function) {
    std::string text = fmt::format("{},{},{}", core, csv_text(function.name), function.calls);
    for (const EventField& field : kEventFields) {
      text += fmt::format(",{},{}", function.own.*field.member, function.total.*field.member);
    }
    return fmt::format("{},{}\n", text, function.measured);
  }

  static Json figures(const std::vector<CallTree::Function>& functions) {
    Json list = Json::array();
    for (const CallTree::Function& function : functions) {
      // A symbol need not be UTF-8, and JSON must be.
      const Json name = Json::parse(Json(function.name).dump(-1, ' ', false, Json::error_handler_t::replace));
      list.push_back({{"function", name},
                      {"calls", function.calls},
                      {"own_cycles", function.own.cycles},
                      {"total_cycles", function.total.cycles},
                      {"own_l1d_misses", function.own.l1d_misses},
                      {"own_read_latency", function.own.read_latency},
                      {"measured_cycles", function.measured}});
    }
    return list;
  }

  Simulation& run_;
  CoreCode code_{run_.plan, /*marks=*/true};
  SuspendedTasks suspended_;
  std::deque<CoreHotspots> cores_;
};

}  // namespace

void register_hotspots(Registry& registry) {
  registry.add_keys({{"hotspots.enabled", kBoolean, field_of(&HotspotsConfig::enabled),
                      "Share each core's cycles and misses out among all of its functions"}});
  registry.add_figures({
      non_numeric("hotspots",
                  "Only with `--hotspots`: the measured core's rows of `hotspots.csv`, with `function`, `calls`, "
                  "`own_cycles`, `total_cycles`, `own_l1d_misses`, `own_read_latency` and `measured_cycles`"),
      {"hotspots[*].*"},
  });
  registry.instruments.push_back({.files = {kTableFile, kStacksFile}, .attach = [](Simulation& run) {
                                    return run.plan.config.part<HotspotsConfig>().enabled ? attach<Hotspots>(run)
                                                                                          : nullptr;
                                  }});
}

}  // namespace vp
