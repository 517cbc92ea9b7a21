#include <fmt/format.h>

#include <algorithm>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "firmware/sdk/include/vp/halt.h"
#include "platform/guest/elf_reader.h"
#include "platform/guest/placement.h"
#include "platform/run/run.h"
#include "platform/run/tokens.h"
#include "platform/run/workloads.h"

namespace vp {
namespace {

class Planner {
 public:
  Planner(Compiler& compiler, const RunConfig& config) : compiler_(compiler) { plan_.config = config; }

  PreparedRun prepare() && {
    if (config().pe_firmware != kNoFirmware) add_firmware();
    if (config().bare_harts != 0) {
      add_bare_program();
    } else {
      add_scenario_programs();
    }
    for (auto image = plan_.images.begin(); image != plan_.images.end(); ++image) {
      std::for_each(image + 1, plan_.images.end(), [&](const Image& later) { check_apart(*image, later); });
      if (plan_.firmware) check_apart(*image, *plan_.firmware);
    }
    if (config().sample.cycles != 0) allot_sampled_counters();
    return {std::make_shared<const RunPlan>(std::move(plan_)), std::move(notices_)};
  }

 private:
  const RunConfig& config() const { return plan_.config; }

  void add_firmware() {
    const std::string& name = config().pe_firmware;
    const ApmuConfig& apmu = config().soc.apmu;
    const bool built_in = std::ranges::count(kBuiltInFirmware, name) != 0;
    if (built_in || is_c_file(name)) {
      plan_.firmware = compiler_.build(
          {.name = name,
           .processor = Processor::kPe,
           .sources = {built_in ? data_dir() / "firmware" / "pe" / (name + ".c") : std::filesystem::path(name)},
           .flags = {fmt::format("-Wl,--defsym=VP_DSPM_START={:#x},--defsym=VP_DSPM_BYTES={}", apmu.dspm_base(),
                                 apmu.dspm_bytes)}});
    } else {
      plan_.firmware = read_elf(name, name, Processor::kPe);
    }
    check_pe_image(*plan_.firmware, apmu);
    set_firmware_parameters();
  }

  void set_firmware_parameters() {
    Image& firmware = *plan_.firmware;
    if (firmware.find("vp_param_budgets")) check_token_range(config());
    std::array<std::uint32_t, VP_NUM_CORES> budgets{};
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) budgets[core] = budget_of(config(), core);

    std::vector<std::string> skipped;
    const auto set = [&](const char* symbol, const char* keys, std::span<const std::uint32_t> words) {
      if (!firmware.set_words(symbol, words)) skipped.emplace_back(keys);
    };
    set("vp_param_period", "regulator.period", {&config().regulator.period, 1});
    set("vp_param_window", "regulator.window", {&config().regulator.window, 1});
    set("vp_param_weights", "regulator.weight_*", weights_of(config().regulator));
    set("vp_param_budgets", "the cores' shares", budgets);
    if (!skipped.empty() && config().bare_harts == 0) {
      notices_.push_back(
          fmt::format("{} declares no parameter for {}: skipped", firmware.name, fmt::join(skipped, ", ")));
    }
  }

  void allot_sampled_counters() {
    std::vector<CounterOwner> owners;
    if (plan_.firmware && config().bare_harts == 0) {
      owners.push_back({"the halt channels", ((1U << VP_NUM_CORES) - 1) << VP_HALT_CHANNEL0});
    }
    if (const auto owned = plan_.firmware ? plan_.firmware->find("vp_owned_counters") : std::nullopt) {
      owners.push_back({"the firmware " + plan_.firmware->name, static_cast<std::uint32_t>(owned->address)});
    }
    const SampleConfig& sample = config().sample;
    plan_.sampled = allot(config().sampled_counters(), owners, sample.multiplex_cycles != 0);
    if (const std::size_t turns = plan_.sampled.turns.size(); turns > 1) {
      check_multiplexing(turns, sample.multiplex_cycles, sample.cycles);
      notices_.push_back(fmt::format("the sampled counters take {} turns, so counters.csv holds estimates", turns));
    }
  }

  /// Returns the entry point.
  Address add(Image image, bool may_end_run = true) {
    check_core_image(image, config().soc.apmu);
    if (const auto tohost = image.find("tohost"); tohost && may_end_run)
      plan_.tohost_addresses.push_back(tohost->address);
    if (const auto measure = image.find("vp_measure")) plan_.measure_addresses.push_back(measure->address);
    return plan_.images.emplace_back(std::move(image)).entry;
  }

  Address add_elf(const std::string& file) { return add(read_elf(file, file, Processor::kCore)); }

  [[noreturn]] static void fail_without_tohost(const Image& image) {
    throw InputError(
        "the program has no symbol 'tohost', so it cannot end the run",
        {.where = image.name,
         .hint = image.symbols.empty() ? "do not strip it"
                                       : "define 'volatile uint64_t tohost', and store (code << 1) | 1 to it to exit"});
  }

  void add_bare_program() {
    const std::string& program = config().cores[0].program;
    const Address entry =
        is_c_file(program) ? add(build_workload(compiler_, plan_, 0, VP_DRAM_BASE)) : add_elf(program);
    if (plan_.tohost_addresses.empty()) fail_without_tohost(plan_.images.front());
    std::fill_n(plan_.starts.begin(), config().bare_harts, entry);
  }

  /// The hart's own 64 MiB, or else the highest that no ELF file and no other program uses.
  Address take_free_base(unsigned hart) {
    for (const unsigned slot : {hart, 6U, 5U, 4U, 3U, 2U, 1U, 0U}) {
      const Address base = VP_DRAM_BASE + slot * kProgramBytes;
      const auto in_the_way = [&](const Image& image) { return overlaps(image, base, kProgramBytes); };
      if (std::ranges::none_of(plan_.images, in_the_way)) return base;
    }
    throw InputError(fmt::format("the ELF files leave no 64 MiB of DRAM free for the program of core {}", hart),
                     {.hint = "link them closer together"});
  }

  void add_scenario_programs() {
    // ELF files come first, since their addresses are fixed. Cores that name the same one share it.
    std::map<std::filesystem::path, Address> entries;
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      const std::string& program = config().cores[hart].program;
      if (is_built_in(program) || is_c_file(program)) continue;
      std::error_code unreadable;  // read_elf says why.
      const auto [entry, is_new] = entries.try_emplace(std::filesystem::weakly_canonical(program, unreadable));
      if (is_new) entry->second = add_elf(program);
      plan_.starts[hart] = entry->second;
    }
    const std::size_t elf_files = plan_.images.size();
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
      const CoreConfig& core = config().cores[hart];
      if (plan_.starts[hart] || core.program == kIdleProgram) continue;
      plan_.starts[hart] =
          add(build_workload(compiler_, plan_, hart, take_free_base(hart)), !core.runs_in_background());
    }

    if (plan_.tohost_addresses.empty() && elf_files != 0) fail_without_tohost(plan_.images.front());
    if (plan_.tohost_addresses.empty() && (plan_.images.empty() || config().max_cycles == 0)) {
      throw InputError(
          "no core has a program that ends, so the run never would",
          {.hint = "set core0.program to disparity or to a file, or give a stressor a number of accesses"});
    }
    const Address stub = add(build_stub(compiler_, plan_), false);
    for (std::optional<Address>& start : plan_.starts) {
      if (start) start = stub;
    }
  }

  Compiler& compiler_;
  RunPlan plan_;
  std::vector<std::string> notices_;
};

}  // namespace

std::vector<PreparedRun> prepare_runs(const std::vector<RunConfig>& configs) {
  Compiler compiler;
  std::vector<PreparedRun> runs;
  runs.reserve(configs.size());
  for (const RunConfig& config : configs) runs.push_back(Planner(compiler, config).prepare());
  return runs;
}

}  // namespace vp
