#include "platform/instruments/snapshot/save.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "common/input_error.h"
#include "common/job_pool.h"
#include "common/scratch_folder.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/instruments/console/console.h"
#include "platform/instruments/snapshot/handover.h"
#include "platform/instruments/snapshot/read_watch.h"
#include "platform/instruments/snapshot/snapshot_file.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"
#include "platform/sim/value_spec.h"

namespace vp::snapshot {
namespace {

/// The cycles in which a run has to come to rest.
constexpr Cycle kPatience = 200'000;

/// Stops the clock when a hart gets to the point.
class PointWatch final : public CoreObserver {
 public:
  PointWatch(Clock& clock, const SavePoint& point) : clock_(clock), point_(point) {
    want_commits(point.kind == SavePoint::Kind::kPc);
    want_only_stores_to(std::span(&point.value, point.kind == SavePoint::Kind::kStore ? 1 : 0));
  }

  void on_commit(const Commit& commit, Cycle /*now*/) override { note(SavePoint::Kind::kPc, commit.pc); }
  void on_store(const Store& store, Cycle /*now*/) override {
    note(SavePoint::Kind::kStore, store.address);
    has_set_ways |= store.address - (VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK) < 2 * Address{VP_LLC_NUM_SOURCES};
  }

  bool has_arrived = false;
  bool has_set_ways = false;

 private:
  void note(SavePoint::Kind kind, Address address) {
    if (kind != point_.kind || address != point_.value || std::exchange(has_arrived, true)) return;
    clock_.stop();
  }

  Clock& clock_;
  SavePoint point_;
};

/// A run that ends by being saved.
class Saver {
 public:
  Saver(const RunPlan& plan, const SavePoint& point, const std::filesystem::path& folder, RunListener listener)
      : point_(point), run_(plan, folder, with_watches(plan.config, std::move(listener))) {}

  /// The state of one run, or else one to share.
  RunResult save(std::optional<Identity> identity, const std::filesystem::path& file) {
    if (identity && run_.run_until(0)) {
      Archive trial;  // What cannot be saved at all should say so before a long run.
      run_.serialize(trial);
    }
    const auto has_arrived = [this] { return std::ranges::any_of(watches_, &PointWatch::has_arrived); };
    if (!run_.run_until(point_.kind == SavePoint::Kind::kCycle ? point_.value : kNever, has_arrived))
      return not_saved();
    if (!freeze_early_readers()) return not_saved();
    const Cycle asked = run_.now();
    if (!come_to_rest()) return not_saved();

    Archive archive;
    if (identity) {
      save_host_state(archive, asked);
      drop_idle_facts(*identity);
    }
    run_.soc.serialize(archive);
    std::vector<SavedState> states;
    states.emplace_back(identity.value_or(shared_identity_of(run_.plan)), archive);
    write_snapshot(file, std::move(states));
    RunResult result;
    result.cycles = run_.now();
    return result;
  }

 private:
  RunListener with_watches(const RunConfig& config, RunListener listener) {
    listener.attach = [this, &config](Soc& soc) {
      for (unsigned hart = 0; hart < soc.cores(); ++hart) {
        soc.core(hart).tile.add_observer(watches_.emplace_back(soc.clock, point_));
        soc.core(hart).spu.link.add_observer(reads_.emplace_back(config));
      }
    };
    return listener;
  }

  /// A restore may bring other ways, or firmware that knows of no earlier command.
  bool may_freeze(unsigned hart) const {
    const RunPlan& plan = run_.plan;
    const bool sets_ways = plan.has_stub() && !is_restored(plan) && !watches_[hart].has_set_ways;
    return !sets_ways && !(plan.firmware && run_.halts[hart].is_answering());
  }

  /// Its next instruction is a load that has changed a device, and which a restore would repeat.
  bool has_read_early(unsigned hart) const { return reads_[hart].has_acted_after(run_.harts[hart].last_commit()); }

  bool freeze(unsigned hart) { return may_freeze(hart) && !has_read_early(hart) && run_.soc.core(hart).tile.freeze(); }

  /// Harts that sleep behind such a load must wake first, so all else runs on. False if the run ends meanwhile.
  bool freeze_early_readers() {
    std::vector<unsigned> harts = run_.started_harts();
    std::erase_if(harts, [this](unsigned hart) { return !run_.harts[hart].waiting() || !has_read_early(hart); });
    for (const Cycle asked = run_.now(); !harts.empty();) {
      if (run_.now() - asked == kPatience) refuse_hart(harts.front());
      if (!run_.pass_cycle()) return false;
      std::erase_if(harts, [this](unsigned hart) { return freeze(hart); });
    }
    return true;
  }

  [[noreturn]] static void refuse(const std::string& culprit) {
    throw InputError(fmt::format("{} did not come to rest in {} cycles", culprit, with_commas(kPatience)),
                     {.hint = "save at another point"});
  }

  [[noreturn]] void refuse_hart(unsigned hart) const {
    if (!has_read_early(hart)) refuse(fmt::format("hart {}", hart));
    throw InputError(
        fmt::format("hart {} did not wake in {} cycles, and the load behind its wfi has already read the device at "
                    "{:#x}, which a restore would do again",
                    hart, with_commas(kPatience), reads_[hart].address()),
        {.hint = "save while the hart is awake, or put a nop between the wfi and the load"});
  }

  /// False if the run ends meanwhile.
  bool come_to_rest() {
    // For the pipelines to fill, the last packets to reach their counters, and the last interrupts the PLIC.
    const Cycle settling = std::max<Cycle>(64, run_.soc.apmu.ratio().to_soc(ApmuConfig::kMaxFifoDepth));
    const std::vector<unsigned> harts = run_.started_harts();
    std::vector<unsigned> running = harts;
    const auto uses_bus = [this](unsigned hart) {
      return run_.harts[hart].link().open_request(run_.now()).has_value();
    };
    Cycle last_busy = run_.now();
    for (const Cycle asked = run_.now(); run_.now() - asked < kPatience;) {
      std::erase_if(running, [this](unsigned hart) { return freeze(hart); });
      if (!running.empty() || !run_.come_to_rest() || std::ranges::any_of(harts, uses_bus)) last_busy = run_.now();
      if (run_.now() >= last_busy + settling && run_.soc.is_at_rest(harts)) return true;
      if (!run_.pass_cycle()) return false;
    }
    if (!running.empty()) refuse_hart(running.front());
    refuse(!run_.come_to_rest() ? "a bus master" : run_.soc.apmu.can_be_saved() ? "the memory system" : "the PE");
  }

  void save_host_state(Archive& archive, Cycle asked) {
    if (run_.roi.region_end() != kNever) {
      throw InputError(fmt::format("the measured region ended in cycle {}, so a restored run would have none",
                                   with_commas(run_.roi.region_end())),
                       {.hint = "save earlier"});
    }
    run_.serialize(archive);
    pass_region(archive, run_, asked);
    if (run_.plan.firmware) pass_halt_channels(archive, run_);
  }

  void drop_idle_facts(Identity& identity) {
    if (run_.soc.peek32(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS) == 0) identity.soc.erase(kLlcShape);
    if (!run_.plan.has_stub() || run_.plan.config.has_firmware()) identity.soc.erase(kHaltHandler);
    if (!run_.roi.region_open()) identity.programs.erase(kRegionMarks);
    if (const Console* console = run_.find<Console>()) {
      std::size_t line = console->lines_sent();
      while (identity.programs.erase(input_line_fact(line)) != 0) ++line;
    }
  }

  RunResult not_saved() {
    RunResult result = run_.run();
    if (result.status != RunStatus::kFinished) return result;
    result.status = RunStatus::kFailed;
    result.diagnosis = {
        fmt::format("the guest ended in cycle {}, before it could be saved", with_commas(result.cycles))};
    return result;
  }

  SavePoint point_;
  std::deque<PointWatch> watches_;
  std::deque<ReadWatch> reads_;
  Simulation run_;
};

/// Its samples would be lost, and their counters would seem to be the guest's.
RunPlan without_sampling(RunPlan plan) {
  plan.part<Allotment>() = {};
  return plan;
}

struct ListenerRelay final : JobObserver {
  explicit ListenerRelay(const RunListener& listener) : listener(listener) {}

  void console(std::size_t /*job*/, std::string_view bytes) override { tell(listener.console, bytes); }
  void progress(std::size_t /*job*/, std::uint64_t cycle) override { tell(listener.progress, cycle); }
  void activity(std::size_t /*job*/, std::string_view text) override { tell(listener.activity, text); }
  void warning(std::size_t /*job*/, std::string_view text) override { tell(listener.warning, text); }
  void ended(std::size_t /*job*/, const JobOutcome& last) override { outcome = last; }
  void interrupted(std::size_t /*job*/, std::string_view state) override { outcome.fault = state; }

  static void tell(const auto& function, const auto& value) {
    if (function) function(value);
  }

  const RunListener& listener;
  JobOutcome outcome{.fault = "interrupted"};
};

}  // namespace

SavePoint find_save_point(const RunPlan& plan, const std::string& text) {
  if (text.empty() || text.find_first_of("0123456789+-") == 0) {
    const Value cycle = kAnyCycles.parse("--save-at", text, {});
    return {SavePoint::Kind::kCycle, static_cast<Cycle>(std::get<std::int64_t>(cycle))};
  }
  std::vector<const Image*> images = {&plan.images.at(plan.programs[plan.config.victim()])};
  for (const Image& image : plan.images) images.push_back(&image);
  std::vector<std::string> labels;
  for (const Image* image : images) {
    const std::optional<Image::Symbol> symbol = image->find(text);
    if (symbol && image->linked_pc(symbol->address)) return {SavePoint::Kind::kPc, symbol->address};
    for (const auto& [address, label] : image->code_labels) labels.push_back(label);
  }
  const std::string guess = did_you_mean(text, labels);
  throw InputError(fmt::format("--save-at: no program has code at a symbol {}", in_quotes(text)),
                   {.hint = guess.empty() ? "give a cycle, or a function that the compiler has not inlined" : guess});
}

void check_can_be_saved(const RunPlan& plan) {
  RunConfig config = plan.config;
  if (registry().find_key("profile.functions")->get(config) != Value(Texts())) {
    throw InputError(
        "a run cannot be saved while its functions are profiled",
        {.hint = "save with --set 'profile.functions=[]'; on bare metal the run that restores it can be profiled"});
  }
  if (plan.config.soc.apmu.errata) {
    throw InputError("an APMU with the board's errata cannot be saved", {.hint = "add --set apmu.errata=false"});
  }
}

RunResult simulate_and_save(const PreparedRun& run, const SavePoint& point, const std::filesystem::path& file,
                            const std::filesystem::path& folder, const RunListener& listener) {
  const auto started = std::chrono::steady_clock::now();
  RunPlan plan = without_sampling(*run.plan);
  rehearse(plan, folder, listener);
  RunResult result = Saver(plan, point, folder, listener).save(identity_of(*run.plan), file);
  result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return result;
}

bool save_shared_state(const RunPlan& plan, const SavePoint& point, const std::filesystem::path& file,
                       const RunListener& listener) {
  constexpr std::string_view kSaved = "saved";
  const ScratchFolder folder;
  const Job job = [&](const JobChannel& channel) {
    const RunListener relayed{.console = channel.console,
                              .progress = channel.progress,
                              .interrupted = listener.interrupted ? listener.interrupted : channel.interrupted,
                              .activity = channel.activity,
                              .warning = channel.warning};
    const RunPlan unsampled = without_sampling(plan);
    const RunResult result = Saver(unsampled, point, folder.path(), relayed).save(std::nullopt, file);
    return std::string(result.status == RunStatus::kFinished ? kSaved : "ended");
  };
  ListenerRelay relay(listener);
  try {
    run_jobs({job}, 1, relay, StopSignals());
  } catch (const Interrupted&) {
    throw std::runtime_error(relay.outcome.fault);
  }
  if (!relay.outcome.result) throw std::runtime_error(relay.outcome.fault);
  return *relay.outcome.result == kSaved;
}

}  // namespace vp::snapshot
