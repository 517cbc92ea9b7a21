#include "platform/sim/simulation.h"

#include <fmt/format.h>

#include <chrono>
#include <fstream>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/sim/co_runners.h"
#include "platform/sim/likely_causes.h"
#include "platform/sim/rom_boot.h"
#include "platform/sim/workloads.h"

namespace vp {
namespace {

constexpr Cycle kStepCycles = std::min(RegulatorLog::kDrainCycles, FirmwareWatch::kDrainCycles);
constexpr std::size_t kMostHeldBytes = 1 << 16;
constexpr std::chrono::milliseconds kActivityInterval(100);

}  // namespace

Simulation::Simulation(const RunPlan& plan, const std::filesystem::path& folder, RunListener listener,
                       const ProfilePass& pass)
    : plan_(plan),
      folder_(folder),
      pass_(pass.index),
      listener_(std::move(listener)),
      console_file_(folder / "console.txt"),
      soc_(plan.config.soc, {.on_console = [this](char character) { console_ += character; },
                             .on_unmapped =
                                 [this](const UnmappedAccess& access) {
                                   if (!unmapped_) unmapped_ = access;
                                   soc_.clock.stop();
                                 }}),
      regulation_(soc_, plan.config, plan.firmware ? &*plan.firmware : nullptr, folder) {
  harts_.reserve(VP_NUM_CORES);
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    Tile& tile = soc_.core(hart).tile;
    tile.add_observer(harts_.emplace_back(soc_.clock, plan, hart, counter_stores_));
    soc_.core(hart).spu.link.add_observer(harts_.back().link());
    tile.add_observer(interrupts_.emplace_back(hart));
    soc_.plic.add_observer(interrupts_.back());
    if (plan.starts[hart]) tile.start_at(*plan.starts[hart]);
  }
  if (plan.boot_rom) soc_.add_boot_rom(plan.images[*plan.boot_rom].segments.front().bytes);
  soc_.apmu.add_observer(pe_);
  if (plan.profile) {
    if (plan.config.profile.on_pe()) plan.profile->set_milestones(*firmware_image_, pass_);
    profile_.emplace(soc_, *plan.profile, firmware_image_ ? &*firmware_image_ : nullptr, pass_,
                     spool_in(pass_ == 0 ? folder : pass.run_folder));
  }
  if (pass_ == 0) instruments_ = make_instruments(watched_run());
  if (listener_.attach) listener_.attach(soc_);
  soc_.clock.elaborate();

  if (plan.boot_rom) soc_.poke32(VP_LLC_CACHED_END, VP_BOARD_CACHED_END);
  for (std::size_t index = 0; index < plan.images.size(); ++index) {
    if (index != plan.boot_rom) load(plan.images[index]);
  }
  if (!plan.sampled.specs.empty()) sampler_.emplace(soc_, plan.sampled, plan.config.sample, folder / "counters.csv");
  if (plan.firmware) firmware_.emplace(soc_.apmu, plan.config.soc.apmu, *firmware_image_, folder, plan.loadables);
}

WatchedRun Simulation::watched_run() {
  return {.soc = soc_,
          .plan = plan_,
          .folder = folder_,
          .show_console = [this] { print(console_); },
          .end_run =
              [this](std::string reason) {
                ended_early_ = std::move(reason);
                soc_.clock.stop();
              },
          .interrupted = [this] { return interrupted(); }};
}

// Every memory starts as zeros, so .bss needs nothing.
void Simulation::load(const Image& image) {
  for (const Image::Segment& segment : image.segments) {
    std::vector<std::uint8_t> bytes = segment.bytes;
    soc_.transfer(kWrite, segment.address, bytes);
  }
}

RunResult Simulation::run() {
  const auto started = std::chrono::steady_clock::now();
  for (const auto& instrument : instruments_) instrument->start();
  std::optional<Ending> ending;
  while (!exited_hart() && !(ending = check_for_trouble())) {
    if (interrupted()) break_off();
    step(next_stop() - soc_.clock.elapsed());
    serve();
    keep_user_informed();
  }

  for (HartWatch& hart : harts_) hart.freeze();
  if (ending && region_is_ahead()) roi_.mark_region(true);
  RunResult result;
  add_reports(result);
  if (ending) {
    result.diagnosis = diagnose(ending->headline);
    finish_stores();  // So that the guest's last words are printed.
  } else {
    // A program that has loaded the PE, and holds it again, may well leave cores halted.
    if (plan_.firmware || !soc_.apmu.pe_status().held) {
      std::ranges::move(forgotten_halts(state_), std::back_inserter(result.warnings));
    }
    std::ranges::move(parked_co_runners(state_, result), std::back_inserter(result.warnings));
    const unsigned hart = *exited_hart();
    result.exit_code = *harts_[hart].exit_code();
    ending = conclude(hart, result);
    if (ending->status != RunStatus::kFinished) result.diagnosis = {ending->headline};
  }
  result.status = ending->status;
  for (const auto& instrument : instruments_) instrument->finish(result);
  result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();

  if (mid_line_ && !pe_lines_.empty()) pe_lines_.insert(pe_lines_.begin(), '\n');
  print(pe_lines_);
  console_file_.close();
  return result;
}

// A faster PE fills its rings sooner.
Cycle Simulation::step_cycles() const { return soc_.apmu.ratio().within(kStepCycles); }

Cycle Simulation::next_stop() const {
  const Cycle now = soc_.clock.elapsed();
  const Cycle stride = profile_ && profile_->arming() ? 1 : step_cycles();
  Cycle stop = std::min(now - now % stride + stride, sampler_ ? sampler_->due() : kNever);
  if (plan_.config.max_cycles != 0) stop = std::min(stop, plan_.config.max_cycles);
  for (const auto& instrument : instruments_) stop = std::min(stop, instrument->due());
  return stop;
}

void Simulation::step(Cycle cycles) {
  soc_.clock.run(cycles);
  print(console_);
}

void Simulation::serve() {
  if (sampler_) sampler_->serve();
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    const std::optional<bool> begins = harts_[hart].take_region_mark();
    if (begins && (plan_.config.bare_harts != 0 || hart == plan_.config.victim())) roi_.mark_region(*begins);
  }
  regulation_.serve(roi_.region_start());
  if (profile_) profile_->serve();
  // At fixed cycles, so that the console does not depend on what else stops the clock.
  if (firmware_ && soc_.clock.elapsed() % step_cycles() == 0) {
    pe_lines_ += firmware_->drain();
    if (!mid_line_ || pe_lines_.size() > kMostHeldBytes) print(pe_lines_);
  }
  for (const auto& instrument : instruments_) instrument->serve();
}

bool Simulation::interrupted() {
  if (!listener_.interrupted || !listener_.interrupted()) return false;
  soc_.clock.stop();  // A debugger asks inside a cycle, and the state to show is that of its stop.
  return true;
}

void Simulation::break_off() const {
  const std::string headline = fmt::format("interrupted at cycle {}", soc_.clock.elapsed());
  throw std::runtime_error(fmt::to_string(fmt::join(diagnose(headline), "\n  ")));
}

std::vector<std::string> Simulation::diagnose(const std::string& headline) const {
  const bool parked = std::ranges::any_of(harts_, [](const HartWatch& hart) { return hart.traps().parked(); });
  return diagnosis_.with_state(headline, ended_early_ || parked || check_for_fault());
}

bool Simulation::region_is_ahead() const {
  if (roi_.region_open() || roi_.region_closed()) return false;
  const unsigned victim = plan_.config.victim();
  const CoreConfig& core = plan_.config.cores[victim];
  return (is_built_in(core.program) && !core.runs_in_background()) || plan_.roi_symbols[victim].begin ||
         unfinished_warm_up(state_);
}

void Simulation::warn_of_long_warm_up() {
  // Several times that of stressors which fill the whole LLC.
  constexpr Cycle kLongWarmUp = 20'000'000;
  if (soc_.clock.elapsed() < kLongWarmUp || std::exchange(warned_of_warm_up_, true) || !listener_.warning) return;
  if (const std::optional<std::string> warm_up = unfinished_warm_up(state_)) listener_.warning(*warm_up);
}

void Simulation::warn_of_floating_point() {
  for (unsigned hart = 0; hart < VP_NUM_CORES && !warned_of_fpu_; ++hart) {
    if (!harts_[hart].first_fpu_trap()) continue;
    warned_of_fpu_ = true;
    warnings_.push_back(diagnosis_.floating_point(hart));
    if (listener_.warning) listener_.warning(warnings_.back());
  }
}

void Simulation::keep_user_informed() {
  // At fixed cycles, so that the order of the warnings does not depend on what else stops the clock.
  if (soc_.clock.elapsed() % step_cycles() == 0) warn_of_dead_selectors(soc_.clock.elapsed());
  if (soc_.clock.elapsed() % step_cycles() == 0) warn_of_floating_point();
  warn_of_long_warm_up();
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (!listener_.warning || warned_of_halt_[core] || !halted_for_good(core)) continue;
    warned_of_halt_[core] = true;
    if (!ends_when_halted(core)) listener_.warning(never_resumed(state_, core));
  }
  if (const auto now = std::chrono::steady_clock::now(); listener_.activity && now >= next_activity_) {
    next_activity_ = now + kActivityInterval;
    listener_.activity(diagnosis_.activity());
  }
  if (listener_.progress) listener_.progress(soc_.clock.elapsed());
}

void Simulation::warn_of_dead_selectors(Cycle now) {
  for (const CounterStores::DeadSelector& write : counter_stores_.take_dead_selectors(now)) {
    const std::string place = write.hart ? state_.place(write.pc) : state_.place_on_pe(write.pc);
    warnings_.push_back(counter_stores_.warning_of(write, place));
    if (listener_.warning) listener_.warning(warnings_.back());
  }
}

void Simulation::print(std::string& text) {
  if (text.empty()) return;
  mid_line_ = text.back() != '\n';
  console_file_.write(text);
  if (listener_.console) listener_.console(text);
  text.clear();
}

void Simulation::add_reports(RunResult& result) {
  roi_.finish(plan_.config, result);
  if (sampler_) result.warnings = sampler_->finish();
  warn_of_dead_selectors(kNever);
  warn_of_floating_point();
  result.warnings.insert(result.warnings.begin(), warnings_.begin(), warnings_.end());
  regulation_.finish(result);
  if (regulation_.has_log()) add_periods(result);
  soc_.report_links(result.link, result.warnings);
  if (sampler_) result.link.wrapped_latencies = sampler_->wrapped_latencies();
  if (profile_) add_functions(result);
  if (!firmware_) return;
  pe_lines_ += firmware_->drain();
  result.metrics = firmware_->metrics();
  result.firmware = firmware_->finish();
  if (result.firmware->lost_log_entries != 0) {
    result.warnings.push_back(
        fmt::format("{} entries of the PE's log were lost; log less, or raise apmu.dspm_bytes to 32768 or more",
                    result.firmware->lost_log_entries));
  }
}

void Simulation::add_periods(RunResult& result) const {
  std::ifstream log(folder_ / "regulator.csv");
  check(log.is_open(), "the regulator's log cannot be read back");
  const auto periods = sort_periods(log, roi_.region_start(), roi_.region_start() + result.measured_cycles);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) result.cores[core].periods = periods[core];
}

void Simulation::add_functions(RunResult& result) {
  profile_->close();
  if (pass_ != 0) return;
  result.profile = profile_->summary();
  result.functions = profile_->results(folder_);
  for (const std::string& warning : profile_warnings(result.functions)) result.warnings.push_back(warning);
}

std::optional<unsigned> Simulation::exited_hart() const {
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (harts_[hart].exit_code()) return hart;
  }
  return std::nullopt;
}

std::optional<Simulation::Ending> Simulation::check_for_fault() const {
  if (const auto overflow = stack_overflow(state_)) return Ending{RunStatus::kHung, *overflow};
  if (unmapped_) return Ending{RunStatus::kHung, diagnosis_.unmapped(*unmapped_)};
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (harts_[hart].traps().loop()) return Ending{RunStatus::kHung, diagnosis_.trap_loop(hart)};
    if (plan_.firmware && plan_.config.bare_harts == 0 && plan_.starts[hart] &&
        regulation_.halts()[hart].ignores_command()) {
      return Ending{
          RunStatus::kFailed,
          fmt::format("core {} does not acknowledge a halt, so it would run unregulated; its program must leave "
                      "mtvec, mie and mstatus.MIE as it finds them",
                      hart)};
    }
  }
  if (const auto fault = firmware_ ? firmware_->fault() : std::nullopt) return Ending{RunStatus::kHung, *fault};
  if (const auto fault = profile_ ? profile_->fault() : std::nullopt) return Ending{RunStatus::kHung, *fault};
  if (const auto fault = regulation_.fault()) return Ending{RunStatus::kHung, *fault};
  return std::nullopt;
}

std::optional<Simulation::Ending> Simulation::check_for_trouble() const {
  if (ended_early_) return Ending{RunStatus::kLimit, *ended_early_};
  if (std::optional<Ending> fault = check_for_fault()) return fault;
  if (std::optional<Ending> hang = check_for_hang()) return hang;
  if (plan_.config.max_cycles != 0 && soc_.clock.elapsed() >= plan_.config.max_cycles) {
    return Ending{RunStatus::kLimit, fmt::format("the cycle limit of {} was reached", plan_.config.max_cycles)};
  }
  return std::nullopt;
}

std::optional<Simulation::Ending> Simulation::check_for_hang() const {
  const auto inert = [this](const HartWatch& watch) {
    const auto hart = static_cast<unsigned>(&watch - harts_.data());
    return !plan_.starts[hart] || watch.traps().parked() ||
           (watch.waiting() && alive_until(hart) == watch.last_commit());
  };
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (harts_[hart].traps().parked() && std::ranges::all_of(harts_, inert)) {
      return Ending{RunStatus::kHung, diagnosis_.trap_loop(hart)};
    }
    if (state_.deadlocked(hart)) return Ending{RunStatus::kHung, diagnosis_.deadlock(hart)};
    if (ends_when_halted(hart) && halted_for_good(hart)) {
      return Ending{
          RunStatus::kHung,
          fmt::format(
              "core {}, which is measured, has been halted for {} cycles; raise idle_cycles if that is meant to be",
              hart, plan_.config.idle_cycles)};
    }
  }
  const bool asleep =
      std::ranges::all_of(harts_, [](const HartWatch& h) { return h.waiting() || h.instructions() == 0; });
  // A deadlocked twin leaves the clock idle too. It is found in the same cycle as the RTL's deadlock, which does not.
  if (asleep && soc_.clock.idle()) return Ending{RunStatus::kHung, "all harts are asleep, and nothing can wake them"};
  if (!stuck()) return std::nullopt;
  if (soc_.clock.idle()) return Ending{RunStatus::kHung, "a hart is stalled, and nothing in the SoC can move any more"};
  return Ending{RunStatus::kHung, fmt::format("{} for {} cycles; raise idle_cycles if that is meant to be",
                                              asleep ? "all harts have been asleep" : "no hart has made progress",
                                              plan_.config.idle_cycles)};
}

bool Simulation::halted_for_good(unsigned core) const {
  return plan_.firmware && state_.halted_for(core) >= plan_.config.idle_cycles && state_.resume_overdue(core);
}

Cycle Simulation::alive_until(unsigned hart) const {
  Cycle until = harts_[hart].last_commit();
  const Cycle alarm = soc_.clint.timer_due(hart);
  if (soc_.core(hart).tile.timer_interrupt_enabled() && alarm != kNever) until = std::max(until, alarm);
  return std::max(until, regulation_.expected_until(hart));
}

bool Simulation::stuck() const {
  const Cycle now = soc_.clock.elapsed();
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (plan_.starts[hart] && now - std::min(now, alive_until(hart)) < plan_.config.idle_cycles) return false;
  }
  return true;
}

Simulation::Ending Simulation::conclude(unsigned hart, RunResult& result) {
  const std::optional<Ending> fault = check_for_fault();
  finish_stores();
  if (fault) return *fault;
  // What the guest does after its exit does not count, but a wild store before it may only now have reached the bus.
  if (unmapped_ && unmapped_->write && unmapped_->source < VP_NUM_CORES &&
      harts_[unmapped_->source].recent_store(unmapped_->address)) {
    return {RunStatus::kHung, diagnosis_.unmapped(*unmapped_)};
  }
  if (result.exit_code != 0) {
    return {RunStatus::kFailed, fmt::format("the guest failed: hart {} exited with code {}", hart, result.exit_code)};
  }

  const unsigned victim = plan_.config.victim();
  if (plan_.config.bare_harts == 0 && hart != victim && !roi_.region_closed()) {
    const std::string early =
        fmt::format("the program of core {} ended the run before that of core {}, which is measured", hart, victim);
    if (roi_.region_open() || is_built_in(plan_.config.cores[victim].program)) {
      return {RunStatus::kFailed, early + "; let it loop for ever, or put it on a lower core"};
    }
    result.warnings.push_back(early);
  }
  const std::string& begin = plan_.config.cores[victim].begin_symbol;
  if (!begin.empty() && !roi_.region_open() && !roi_.region_closed()) {
    result.warnings.push_back(fmt::format(
        "core {} never reached '{}', so the whole run is measured; the compiler may have inlined it", victim, begin));
  }
  if (std::optional<std::string> mismatch = wrong_result(hart)) return {RunStatus::kFailed, std::move(*mismatch)};
  return {RunStatus::kFinished};
}

// Committed stores, to the UART for one, are still in the store buffers. These cycles are not part of the run.
void Simulation::finish_stores() {
  constexpr Cycle kPatience = 1'000'000;
  // A deadlocked core takes no stores, and may keep the others' waiting for its snoops.
  constexpr Cycle kPatienceInDeadlock = 1000;
  const Cycle start = soc_.clock.elapsed();
  const auto may_move = [&] {
    const Cycle waited = soc_.clock.elapsed() - start;
    const auto deadlocked = [this](unsigned hart) { return state_.deadlocked(hart); };
    return !soc_.clock.idle() && waited < kPatience &&
           (waited < kPatienceInDeadlock || std::ranges::none_of(state_.started_harts(), deadlocked));
  };
  std::array<std::uint64_t, VP_NUM_CORES> committed{};
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) committed[hart] = soc_.core(hart).tile.stores_committed();
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    while (soc_.core(hart).tile.stores_performed() < committed[hart] && may_move()) step(1);
  }
}

std::optional<std::string> Simulation::wrong_result(unsigned hart) {
  if (!plan_.expected[hart]) return std::nullopt;
  for (const GuestArray& expected : plan_.expected[hart]()) {
    const Address address = plan_.images[plan_.programs[hart]].symbols.at(expected.symbol).address;
    std::vector<std::uint32_t> words(expected.words.size());
    const std::span<std::uint8_t> bytes(reinterpret_cast<std::uint8_t*>(words.data()), sizeof words[0] * words.size());
    check(soc_.core(hart).tile.peek(address, bytes), "a workload's result is not in memory");
    const auto [found, wanted] = std::ranges::mismatch(words, expected.words);
    if (found != words.end()) {
      return fmt::format("the guest's result is wrong: {}[{}] is {} on hart {}, and {} on the host", expected.symbol,
                         found - words.begin(), *found, hart, *wanted);
    }
  }
  return std::nullopt;
}

RunResult simulate(const PreparedRun& run, const std::filesystem::path& folder, const RunListener& listener) {
  const auto started = std::chrono::steady_clock::now();
  const std::shared_ptr<const RunPlan> plan = scout_profile(run.plan, folder, listener);
  const std::optional<RunResult> unfinished_pass = simulate_other_passes(*plan, folder, listener);
  const std::chrono::duration<double> other_passes = std::chrono::steady_clock::now() - started;
  RunResult result = Simulation(*plan, folder, listener).run();
  result.host_seconds += other_passes.count();
  if (unfinished_pass && result.status == RunStatus::kFinished) {
    result.status = unfinished_pass->status;
    result.diagnosis = unfinished_pass->diagnosis;
  }
  return result;
}

}  // namespace vp
