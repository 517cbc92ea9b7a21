#include "platform/sim/place_programs.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "platform/guest/image_file.h"
#include "platform/guest/placement.h"
#include "platform/guest/semihosting_sites.h"
#include "platform/guest/sources.h"
#include "platform/guest/symbols.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/firmware.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

/// Where a program's stack and heap lie shows only in its symbols, so take all between the lowest and the highest.
bool may_use(const Image& image, Address base, Address bytes) {
  Address lowest = kNever;
  Address highest = 0;
  for (const Image::Segment& segment : image.segments) {
    if (segment.copied) continue;
    for (const auto& [name, symbol] : image.symbols) {
      const Address physical = symbol.address - segment.run_offset;
      if (physical - VP_DRAM_BASE > VP_DRAM_SIZE) continue;
      lowest = std::min(lowest, physical);
      highest = std::max(highest, physical);
    }
  }
  return overlaps(image, base, bytes) || (lowest < base + bytes && base < highest);
}

void check_repeat(const RunConfig& config, unsigned hart) {
  const CoreConfig& core = config.cores[hart];
  const auto refuse = [hart](const char* why, const char* hint) {
    throw InputError(fmt::format("core {} cannot repeat its program: {}", hart, why), {.hint = hint});
  };
  if (config.bare_harts != 0) refuse("it is no co-runner", "write a scenario with a program for each core");
  if (core.program == kIdleProgram) return;
  const CoreConfig& victim = config.cores[config.victim()];
  if (victim.repeat || victim.program == kIdleProgram || victim.runs_in_background())
    refuse("no other program would end the run", "repeat only the co-runners of a program that ends");
  if (!is_built_in(core.program) && !is_source_file(core.program))
    refuse("it is linked already", "give its sources instead, or let it loop by itself");
  if (const Workload* workload = registry().find_workload(core.program); workload != nullptr && !workload->can_repeat)
    refuse("it leaves machine mode", "raise its accesses instead");
  if (!core.exit_symbol.empty()) refuse("its exit symbol would end the run", "remove one of the two keys");
}

class Placer {
 public:
  Placer(Compiler& compiler, RunPlan& plan) : compiler_(compiler), plan_(plan), config_(plan.config) {}

  void place_bare_program() {
    const bool compiled = is_source_file(config_.cores[0].program);
    const std::size_t image = compiled ? add(build_workload(compiler_, plan_, 0, VP_DRAM_BASE), 0) : add_elf(0);
    for (unsigned hart = 0; hart < config_.bare_harts; ++hart) start(hart, image, config_.cores[0]);
    if (!can_end()) fail_without_exit();
  }

  void place_scenario_programs() {
    // ELF files come first, since their addresses are fixed. Cores that name the same one share it.
    std::map<std::filesystem::path, std::size_t> files;
    for (unsigned hart = 0; hart < config_.soc.cores; ++hart) {
      const CoreConfig& core = config_.cores[hart];
      if (is_built_in(core.program) || is_source_file(core.program)) continue;
      std::error_code unreadable;  // read_elf says why.
      const auto [file, is_new] = files.try_emplace(std::filesystem::weakly_canonical(core.program, unreadable));
      if (is_new) file->second = add_elf(hart);
      start(hart, file->second, core);
    }
    for (unsigned hart = 0; hart < config_.soc.cores; ++hart) {
      const CoreConfig& core = config_.cores[hart];
      if (plan_.starts[hart] || core.program == kIdleProgram) continue;
      start(hart, add(build_workload(compiler_, plan_, hart, free_base(hart)), hart), core);
    }

    if (!can_end() && !files.empty()) fail_without_exit();
    if (!can_end() && (plan_.images.empty() || config_.max_cycles == 0)) {
      throw InputError(
          "no core has a program that ends, so the run never would",
          {.hint =
               "set core0.program to a workload that ends or to a file, or give an endless one a number of accesses"});
    }
  }

  void place_stub() {
    const Address stub = plan_.images.emplace_back(build_stub(compiler_, plan_)).entry;
    for (std::optional<Address>& start : plan_.starts) {
      if (start) start = stub;
    }
  }

 private:
  /// Returns its index among the plan's images.
  std::size_t add(Image image, unsigned hart) {
    const CoreConfig& core = config_.cores[hart];
    check_core_image(image, config_.soc.apmu);
    connect_to_queue(compiler_, plan_, image, std::filesystem::path(core.program).parent_path());
    if (const auto tohost = image.find(symbols::kToHost); tohost && !core.runs_in_background())
      std::ranges::copy(image.physical_addresses(tohost->address), std::back_inserter(plan_.tohost_addresses));
    if (const auto measure = image.find(symbols::kMeasure); measure && core.begin_symbol.empty())
      std::ranges::copy(image.physical_addresses(measure->address), std::back_inserter(plan_.measure_addresses));
    plan_.images.push_back(std::move(image));
    return plan_.images.size() - 1;
  }

  std::size_t add_elf(unsigned hart) {
    const CoreConfig& core = config_.cores[hart];
    if (core.heap_bytes != 0 || core.isa != kAutoIsa) {
      throw InputError("this program is linked already, so its heap and its ISA are fixed",
                       {.where = core.program, .hint = "give heap_bytes and isa to 'vp flags' instead, with --set"});
    }
    check_takes_no_sources(core);
    return add(read_elf(core.program, core.program, Processor::kCore), hart);
  }

  void start(unsigned hart, std::size_t image, const CoreConfig& core) {
    if (const auto stacks = plan_.images[image].find(symbols::kStacks); stacks && hart >= stacks->address) {
      throw InputError(fmt::format("it is linked for {} cores, and has no stack for core {}", stacks->address, hart),
                       {.where = plan_.images[image].name,
                        .hint = fmt::format("build it with vp flags --set soc.cores={}", config_.soc.cores)});
    }
    plan_.programs[hart] = image;
    plan_.starts[hart] = plan_.images[image].entry;
    plan_.roi_symbols[hart] = find_roi_symbols(plan_.images[image], core);
  }

  bool can_end() const {
    return !plan_.tohost_addresses.empty() || std::ranges::any_of(plan_.images, uses_semihosting) ||
           std::ranges::any_of(plan_.roi_symbols, [](const RoiSymbols& marks) { return marks.exit.has_value(); });
  }

  [[noreturn]] void fail_without_exit() const {
    const Image& image = plan_.images.front();
    throw InputError("the program has no symbol 'tohost' and no semihosting call, so it cannot end the run",
                     {.where = image.name,
                      .hint = image.symbols.empty()
                                  ? "do not strip it"
                                  : "define 'volatile uint64_t tohost' and store (code << 1) | 1 to it, or name the "
                                    "function that ends it, as in --set core0.exit=_exit"});
  }

  /// The hart's own slot, or else the highest that no other program uses. A large heap takes those that follow too.
  Address free_base(unsigned hart) const {
    const Address room = room_for(config_, config_.cores[hart]);
    for (const unsigned slot : {hart, 7U, 6U, 5U, 4U, 3U, 2U, 1U, 0U}) {
      const Address base = VP_DRAM_BASE + slot * slot_bytes(config_);
      if (base + room > kStubBase) continue;
      if (std::ranges::none_of(plan_.images, [&](const Image& image) { return may_use(image, base, room); }))
        return base;
    }
    if (std::ranges::any_of(config_.cores,
                            [this](const CoreConfig& core) { return room_for(config_, core) > slot_bytes(config_); })) {
      throw InputError(fmt::format("DRAM has no {} MiB left for the program of core {}", room >> 20, hart),
                       {.notes = {fmt::format("the programs share 448 MiB, in steps of {}", slot_bytes(config_) >> 20)},
                        .hint = "lower a core's heap_bytes"});
    }
    throw InputError(
        fmt::format("the ELF files leave no {} MiB of DRAM free for the program of core {}", room >> 20, hart),
        {.notes = {"a file counts as using all between its lowest and its highest symbol, stack and heap included"},
         .hint = "link them for less memory"});
  }

  Compiler& compiler_;
  RunPlan& plan_;
  const RunConfig& config_;
};

}  // namespace

void place_programs(Compiler& compiler, RunPlan& plan) {
  for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
    if (plan.config.cores[hart].repeat) check_repeat(plan.config, hart);
  }
  Placer placer(compiler, plan);
  plan.config.bare_harts != 0 ? placer.place_bare_program() : placer.place_scenario_programs();
  if (plan.has_stub()) placer.place_stub();
}

}  // namespace vp
