#include "platform/sim/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "firmware/host/warm_up.h"
#include "firmware/sdk/include/vp/boot_regs.h"
#include "models/bus/archive.h"
#include "models/core/core_state.h"
#include "platform/sim/firmware.h"
#include "platform/sim/registry.h"

namespace vp {

Simulation::Simulation(const RunPlan& plan, std::filesystem::path folder, RunListener listener)
    : plan(plan),
      folder(std::move(folder)),
      listener(std::move(listener)),
      soc(plan.config.soc,
          {.on_console = [this](char character) { console_ += character; },
           .on_unmapped =
               [this](const UnmappedAccess& access) {
                 if (!unmapped) unmapped = access;
                 soc.clock.stop();
               }},
          topology_of(plan.config)),
      console_file_(this->folder / kConsoleFile) {
  harts.reserve(soc.cores());
  for (unsigned hart = 0; hart < soc.cores(); ++hart) {
    Tile& tile = soc.core(hart).tile;
    tile.add_observer(halts.emplace_back(hart, plan.driver_code));
    soc.apmu.interrupts.bind(halts.back());
    tile.add_observer(harts.emplace_back(soc.clock, plan, hart));
    soc.core(hart).spu.link.add_observer(harts.back().link());
    if (plan.starts[hart]) tile.start_at(*plan.starts[hart]);
  }
  if (plan.boot_rom) soc.add_boot_rom(plan.images[*plan.boot_rom].segments.front().bytes);
  for (const InstrumentSpec& spec : registry().instruments) {
    if (auto instrument = spec.attach ? spec.attach(*this) : nullptr) instruments_.push_back(std::move(instrument));
  }
  if (this->listener.attach) this->listener.attach(soc);
  start_logs(plan.config.debug.log, plan.config.debug.run_name);
  soc.clock.elaborate();
  if (std::ranges::none_of(instruments_, &Instrument::load)) load();
}

void Simulation::load() {
  if (plan.boot_rom) soc.poke32(VP_LLC_CACHED_END, VP_BOARD_CACHED_END);
  // Every memory starts as zeros, so .bss needs nothing.
  for (std::size_t index = 0; index < plan.images.size(); ++index) {
    if (index == plan.boot_rom || plan.images[index].is_process) continue;
    for (Image::Segment segment : plan.images[index].segments) soc.transfer(kWrite, segment.address, segment.bytes);
  }
  if (plan.firmware) load_firmware(soc.apmu, *plan.firmware, /*stays_held=*/plan.driver_code.has_value());
}

bool Simulation::run_until(Cycle cycle, const std::function<bool()>& has_arrived) {
  if (!std::exchange(started_, true)) {
    for (const auto& instrument : instruments_) instrument->start();
  }
  while (!exited_hart() && !check_for_trouble()) {
    if (now() >= cycle || (has_arrived && has_arrived())) return true;
    if (interrupted()) {
      const Ending broken_off{RunStatus::kLimit, fmt::format("interrupted at cycle {}", now()), /*is_fault=*/false};
      throw std::runtime_error(fmt::to_string(fmt::join(diagnose(broken_off), "\n  ")));
    }
    step(std::min(next_stop(), cycle) - now());
    serve();
  }
  return false;
}

bool Simulation::pass_cycle() {
  step(1);
  serve();
  const std::optional<Ending> verdict = instruments_verdict();
  return !exited_hart() && !ended_early_ && !(verdict && verdict->is_fault);
}

bool Simulation::come_to_rest() {
  bool at_rest = true;
  for (const auto& instrument : instruments_) at_rest &= instrument->come_to_rest();
  return at_rest;
}

void Simulation::serialize(Archive& archive) {
  archive.part("watches", [&] {
    for (unsigned hart = 0; hart < soc.cores(); ++hart) {
      harts[hart].serialize(archive, soc.core(hart).tile);
      halts[hart].serialize(archive);
    }
  });
  for (const auto& instrument : instruments_) instrument->serialize(archive);
  if (!archive.restores()) print(held_lines_);
}

RunResult Simulation::run() {
  const auto started = std::chrono::steady_clock::now();
  run_until(kNever);
  std::optional<Ending> ending = exited_hart() ? std::nullopt : check_for_trouble();

  for (HartWatch& hart : harts) hart.freeze();
  if (ending && region_is_ahead()) roi.mark_region(true);
  RunResult result;
  roi.finish(result);
  for (const auto& instrument : instruments_) instrument->measure(result);
  result.warnings.insert(result.warnings.begin(), warnings_.begin(), warnings_.end());
  soc.report_links(result.link, result.warnings);
  if (ending) {
    result.diagnosis = diagnose(*ending);
    finish_stores();  // So that the guest's last words are printed.
  } else {
    const unsigned hart = *exited_hart();
    result.exit_code = *harts[hart].exit_code();
    ending = conclude(hart, result);
    if (ending->status != RunStatus::kFinished) result.diagnosis = {ending->headline};
  }
  result.status = ending->status;
  for (const auto& instrument : instruments_) instrument->finish(result);
  result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();

  if (mid_line_ && !held_lines_.empty()) held_lines_.insert(held_lines_.begin(), '\n');
  print(held_lines_);
  console_file_.close();
  return result;
}

std::vector<unsigned> Simulation::started_harts() const {
  std::vector<unsigned> started;
  for (unsigned hart = 0; hart < soc.cores(); ++hart) {
    if (plan.starts[hart]) started.push_back(hart);
  }
  return started;
}

std::optional<unsigned> Simulation::exited_hart() const {
  for (unsigned hart = 0; hart < soc.cores(); ++hart) {
    if (harts[hart].exit_code()) return hart;
  }
  return std::nullopt;
}

std::array<std::uint64_t, isa::kRegisters> Simulation::registers(unsigned hart) const {
  std::array<std::uint64_t, isa::kRegisters> values{};
  for (unsigned number = 1; number < values.size(); ++number)
    values[number] = soc.core(hart).tile.read_register(number);
  return values;
}

bool Simulation::deadlocked(unsigned hart) const {
  // With no bus traffic, nothing takes a sound core longer than a walk through its caches, of a cycle for each set.
  constexpr Cycle kMargin = 4096;
  const TileConfig& tile = plan.config.soc.tiles.at(hart);
  const Cycle longest_silence = kMargin + Cycle{2} * std::max(tile.icache_bytes, tile.dcache_bytes) / kL1LineBytes;
  const HartWatch& watch = harts[hart];
  // A core that is held at the start has its first fetch open, and one that is frozen for a snapshot is meant to stop.
  return plan.starts[hart] && !watch.waiting() && now() > watch.last_sign_of_life() + longest_silence &&
         !watch.link().open_request(now()) && !soc.core(hart).tile.frozen_state();
}

bool Simulation::is_in_stub(unsigned hart) const {
  const auto stub = std::ranges::find(plan.images, kStubName, &Image::name);
  return stub != plan.images.end() && stub->locate(harts[hart].last_pc());
}

std::vector<unsigned> Simulation::cores_warming_up() {
  const RunConfig& config = plan.config;
  if (config.cores[config.victim()].runs_in_background() || !(plan.warm_flags || is_in_stub(config.victim())))
    return {};
  const auto is_warm = [&](unsigned core) {
    if (!plan.warm_flags) return soc.peek32(VP_WARM_FLAG(core, soc.cores())) != 0;
    std::uint8_t flag = 0;
    soc.core(core).tile.peek(*plan.warm_flags + sizeof(std::uint32_t) * core, {&flag, 1});
    return flag != 0;
  };
  std::vector<unsigned> cores = started_harts();
  std::erase_if(cores, [&](unsigned core) { return !config.cores[core].runs_in_background() || is_warm(core); });
  return cores;
}

std::optional<std::vector<std::uint32_t>> Simulation::variable(unsigned hart, const std::string& symbol,
                                                               std::size_t words) {
  const Image& program = plan.images[plan.programs[hart]];
  const Address address = program.symbols.at(symbol).address;
  std::vector<std::uint32_t> values(words);
  const std::span<std::uint8_t> bytes(reinterpret_cast<std::uint8_t*>(values.data()), sizeof values[0] * words);
  if (ended_processes[hart]) {
    std::ranges::copy(ended_processes[hart]->bytes_at(address, bytes.size()), bytes.begin());
  } else if (program.is_process || !soc.core(hart).tile.peek(program.physical_addresses(address).front(), bytes)) {
    return std::nullopt;
  }
  return values;
}

void Simulation::warn(const std::string& warning) {
  warnings_.push_back(warning);
  if (listener.warning) listener.warning(warning);
}

void Simulation::end_run(std::string headline) {
  ended_early_ = {RunStatus::kLimit, std::move(headline)};
  soc.clock.stop();
}

bool Simulation::interrupted() {
  if (!listener.interrupted || !listener.interrupted()) return false;
  soc.clock.stop();  // A debugger asks inside a cycle, and the state to show is that of its stop.
  return true;
}

Cycle Simulation::next_stop() const {
  Cycle stop = now() - now() % stop_cycles() + stop_cycles();
  if (plan.config.max_cycles != 0) stop = std::min(stop, plan.config.max_cycles);
  for (const auto& instrument : instruments_) stop = std::min(stop, instrument->due());
  check(stop > now(), "an instrument is due in a cycle that has passed");
  return stop;
}

void Simulation::step(Cycle cycles) {
  soc.clock.run(cycles);
  if (console_.empty()) return;
  for (const auto& instrument : instruments_) instrument->read_console(console_);
  print(console_);
}

void Simulation::serve() {
  constexpr std::size_t kMostHeldBytes = 1 << 16;
  for (unsigned hart = 0; hart < soc.cores(); ++hart) {
    if (harts[hart].take_entry()) roi.mark_entry();
    const std::optional<bool> begins = harts[hart].take_region_mark();
    if (begins && (plan.config.bare_harts != 0 || hart == plan.config.victim())) roi.mark_region(*begins);
  }
  for (const auto& instrument : instruments_) instrument->serve();
  if (at_regular_stop() && (!mid_line_ || held_lines_.size() > kMostHeldBytes)) print(held_lines_);
  if (listener.progress) listener.progress(now());
}

void Simulation::print(std::string& text) {
  if (text.empty()) return;
  mid_line_ = text.back() != '\n';
  console_file_.write(text);
  if (listener.console) listener.console(text);
  text.clear();
}

std::optional<Ending> Simulation::instruments_verdict() const {
  std::optional<Ending> ending;
  for (const auto& instrument : instruments_) {
    std::optional<Ending> verdict = instrument->verdict();
    if (verdict && (verdict->is_fault || !ending)) ending = std::move(verdict);
  }
  return ending;
}

std::optional<Ending> Simulation::check_for_trouble() const {
  if (ended_early_) return ended_early_;
  if (std::optional<Ending> verdict = instruments_verdict()) return verdict;
  const Cycle limit = plan.config.max_cycles;
  if (limit == 0 || now() < limit) return std::nullopt;
  return Ending{RunStatus::kLimit, fmt::format("the cycle limit of {} was reached", limit), /*is_fault=*/false};
}

std::vector<std::string> Simulation::diagnose(const Ending& ending) const {
  std::vector<std::string> lines = {ending.headline};
  for (const auto& instrument : instruments_) instrument->explain(ending, lines);
  return lines;
}

bool Simulation::region_is_ahead() {
  if (roi.region_open() || roi.region_closed()) return false;
  const unsigned victim = plan.config.victim();
  const CoreConfig& core = plan.config.cores[victim];
  return (is_built_in(core.program) && !core.runs_in_background()) || plan.roi_symbols[victim].begin ||
         !cores_warming_up().empty();
}

Ending Simulation::conclude(unsigned hart, RunResult& result) {
  std::optional<Ending> fault = instruments_verdict();
  finish_stores();
  // What the guest does after its exit does not count, but a wild store before it may only now have reached the bus.
  const bool stored_wildly = unmapped && unmapped->write && unmapped->source < soc.cores() &&
                             harts[unmapped->source].recent_store(unmapped->address);
  if (stored_wildly && !(fault && fault->is_fault)) fault = instruments_verdict();
  if (fault && fault->is_fault) return *fault;
  if (result.exit_code != 0) {
    const std::string who = plan.config.boots_linux() ? "a command" : fmt::format("hart {}", hart);
    return {RunStatus::kFailed, fmt::format("the guest failed: {} exited with code {}", who, result.exit_code)};
  }

  const unsigned victim = plan.config.victim();
  if (plan.config.bare_harts == 0 && !plan.config.boots_linux() && hart != victim && !roi.region_closed()) {
    const std::string early =
        fmt::format("the program of core {} ended the run before that of core {}, which is measured", hart, victim);
    if (roi.region_open() || is_built_in(plan.config.cores[victim].program)) {
      return {RunStatus::kFailed,
              early + fmt::format("; let it loop for ever, or put it on a lower core, or set core{}.repeat", hart)};
    }
    result.warnings.push_back(early);
  }
  const std::string& begin = plan.config.cores[victim].begin_symbol;
  if (!begin.empty() && !roi.region_open() && !roi.region_closed()) {
    result.warnings.push_back(
        fmt::format("core {} never reached '{}', so the whole program is measured; the compiler may have inlined it",
                    victim, begin));
  }
  for (const unsigned core : started_harts()) {
    // Under Linux every program ends before the run does, unless it repeats.
    const bool has_ended = plan.config.boots_linux() ? !plan.config.cores[core].repeat : core == hart;
    if (auto mismatch = has_ended ? wrong_result(core) : std::nullopt)
      return {RunStatus::kFailed, std::move(*mismatch)};
  }
  return {RunStatus::kFinished};
}

// Committed stores, to the UART for one, are still in the store buffers. These cycles are not part of the run.
void Simulation::finish_stores() {
  constexpr Cycle kPatience = 1'000'000;
  // A deadlocked core takes no stores, and may keep the others' waiting for its snoops.
  constexpr Cycle kPatienceInDeadlock = 1000;
  const Cycle start = now();
  const auto may_move = [&] {
    const Cycle waited = now() - start;
    const auto is_deadlocked = [this](unsigned hart) { return deadlocked(hart); };
    return !soc.clock.idle() && waited < kPatience &&
           (waited < kPatienceInDeadlock || std::ranges::none_of(started_harts(), is_deadlocked));
  };
  std::array<std::uint64_t, VP_MAX_CORES> committed{};
  for (unsigned hart = 0; hart < soc.cores(); ++hart) committed[hart] = soc.core(hart).tile.stores_committed();
  for (unsigned hart = 0; hart < soc.cores(); ++hart) {
    while (soc.core(hart).tile.stores_performed() < committed[hart] && may_move()) step(1);
  }
}

std::optional<std::string> Simulation::wrong_result(unsigned hart) {
  if (!plan.expected[hart]) return std::nullopt;
  for (const GuestArray& expected : plan.expected[hart]()) {
    const auto read = variable(hart, expected.symbol, expected.words.size());
    if (!read) return fmt::format("the program of core {} has left no result to check", hart);
    const std::vector<std::uint32_t>& words = *read;
    const auto [found, wanted] = std::ranges::mismatch(words, expected.words);
    if (found != words.end()) {
      return fmt::format("the guest's result is wrong: {}[{}] is {} on hart {}, and {} on the host", expected.symbol,
                         found - words.begin(), *found, hart, *wanted);
    }
  }
  return std::nullopt;
}

void rehearse(RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener) {
  for (const InstrumentSpec& spec : registry().instruments) {
    if (spec.rehearse) spec.rehearse(plan, folder, listener);
  }
}

RunResult simulate(const PreparedRun& run, const std::filesystem::path& folder, const RunListener& listener) {
  const auto started = std::chrono::steady_clock::now();
  RunPlan plan = *run.plan;
  rehearse(plan, folder, listener);
  const std::chrono::duration<double> rehearsals = std::chrono::steady_clock::now() - started;
  RunResult result = Simulation(plan, folder, listener).run();
  result.host_seconds += rehearsals.count();
  return result;
}

}  // namespace vp
