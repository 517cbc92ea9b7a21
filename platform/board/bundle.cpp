#include "platform/board/bundle.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "firmware/export/dump_format.h"
#include "firmware/export/tape.h"
#include "firmware/pe/profiler.h"
#include "firmware/sdk/include/vp/log.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/guest/image_file.h"
#include "platform/guest/sources.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/dma/dma_config.h"
#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/pe_log/log_format.h"
#include "platform/instruments/plugins/load.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/scenario/fidelity.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/firmware.h"

namespace vp::board {
namespace {

/// The jumps that follow _start in example_start.S.
constexpr Address kMarkHook = Address{VP_DRAM_BASE} + 4;
constexpr Address kExitHook = Address{VP_DRAM_BASE} + 8;
constexpr std::uint32_t kRequestCounters = ((1U << VP_DUMP_REQUEST_COUNTERS) - 1) << VP_DUMP_REQUEST_COUNTER0;

/// Empty if there can be one.
std::string why_no_example(const RunConfig& config) {
  if (config.boots_linux()) return "the programs are processes of Linux";
  if (config.bare_harts != 0) return "the program boots the board by itself";
  bool ends = false;
  for (const CoreConfig& core : config.cores) {
    if (core.program == "paging") return "paging leaves machine mode";
    if (!is_built_in(core.program) && !is_source_file(core.program)) return core.program + " is linked already";
    if (core.repeat) return "a program repeats";
    if (room_for(config, core) > kProgramBytes) return "a heap needs more than its program's 64 MiB";
    if (!core.begin_symbol.empty() || !core.exit_symbol.empty()) return "only a simulator can watch for symbols";
    ends |= core.program != kIdleProgram && !core.runs_in_background();
  }
  return ends ? "" : "no program ends";
}

/// Empty if the board can.
std::string why_board_cannot_count(const Allotment& sampled) {
  if (sampled.turns.size() > 1) return "the counters would have to take turns";
  for (const CounterSpec& spec : sampled.specs) {
    if (spec.is_evu() && spec.event > VP_EVU_MILESTONE)
      return fmt::format("the board has no event for '{}'", spec.name);
    const unsigned opcode = spec.operation ? spec.operation->opcode : VP_OP_ADD;
    if (opcode == VP_OP_KEEP_MIN || opcode == VP_OP_ADD_CMP_EQ || opcode == VP_OP_ADD_CMP_NEQ) {
      return fmt::format("the operation of '{}' is broken on the board", spec.name);
    }
  }
  return {};
}

/// What %s may print: each text in the firmware's data.
std::map<std::uint32_t, std::string> strings_of(const Image& firmware) {
  bool prints_strings = false;
  for (const auto& [offset, descriptor] : log_descriptors(firmware)) {
    format_log_text(descriptor.format, std::array<std::uint32_t, VP_LOG_MAX_WORDS>{}, [&](std::uint32_t) {
      prints_strings = true;
      return std::string();
    });
  }
  std::map<std::uint32_t, std::string> strings;
  for (const Image::Segment& segment : firmware.segments) {
    if (!prints_strings || segment.executable) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(segment.bytes.data()), segment.bytes.size());
    for (const std::string_view text : split(bytes, '\0')) {
      if (!text.empty()) strings[segment.address + (text.data() - bytes.data())] = text;
    }
  }
  return strings;
}

class BundlePlanner {
 public:
  BundlePlanner(const ResolvedRun& run, bool with_recorder) : run_(run), with_recorder_(with_recorder) {}

  Bundle plan(const Scenario& scenario) && {
    use_boards_hardware();
    config_ = run_.config;
    if (config_.part<ProfileConfig>().on_core()) {
      throw InputError(
          fmt::format("a profile by the method '{}' cannot be exported", config_.part<ProfileConfig>().method),
          {.hint = "use profile.method = \"pe\""});
    }
    link_workloads_for_example();
    // Only the firmware as the scenario has it tells which logs there are, and how much room they can get.
    build();
    check_linked_for_board();
    choose_what_to_record();
    enlarge_logs();
    build_with_recorder();

    bundle_.description = describe(scenario, run_);
    bundle_.description.profile = profile_plan_of(bundle_.plan);
    if (bundle_.plan.firmware) describe_firmware(*bundle_.plan.firmware);
    set_up_sampling();
    set_up_request_counters();
    std::ranges::move(notices_, std::back_inserter(bundle_.prepared.notices));
    return std::move(bundle_);
  }

 private:
  const Allotment& sampled() const { return bundle_.plan.part<Allotment>(); }
  std::optional<Image::Symbol> symbol(std::string_view name) const {
    return bundle_.plan.firmware ? bundle_.plan.firmware->find(name) : std::nullopt;
  }

  void build() {
    bundle_.prepared = prepare_(config_);
    bundle_.plan = *bundle_.prepared.plan;
  }

  void use_boards_hardware() {
    if (const std::vector<std::string> plugins = plugins_of(run_.config); !plugins.empty()) {
      throw InputError(fmt::format("the run has the plug-in '{}', and the board does not", plugins.front()),
                       {.hint = fmt::format("leave it out with --set plugins.{}.library=", plugins.front())});
    }
    if (run_.config.soc.cores != VP_BOARD_CORES || run_.config.part<DmaConfig>().is_present()) {
      throw InputError("the board has four cores and no DMA engine, unlike this run",
                       {.hint = "export it with --set soc.cores=4 --set soc.dma=false --set dma.traffic=none"});
    }
    RunConfig board = run_.config;
    board.soc = {};
    run_.config.soc.apmu.errata = board.soc.apmu.errata = true;
    const auto given = key_values(run_.config);
    const auto fixed = key_values(board);
    std::vector<std::string> ignored;
    for (std::size_t key = 0; key < given.size(); ++key) {
      if (given[key] != fixed[key] && !chooses_fidelity(*find_key(given[key].first)))
        ignored.push_back(given[key].first);
    }
    if (!ignored.empty())
      notices_.push_back("the board's hardware is as it is, whatever these keys say: " + name_list(ignored));
    // The LLC's size stays, since the workloads are sized by it.
    run_.config.soc.apmu = board.soc.apmu;
  }

  void link_workloads_for_example() {
    const std::string obstacle = why_no_example(config_);
    bundle_.has_example = obstacle.empty();
    if (!bundle_.has_example && config_.part<ProfileConfig>().on_pe()) {
      throw InputError(
          "a profile holds the addresses of the example's workload, and there can be no example: " + obstacle,
          {.hint = "give the profiled program as .c files, or export without a profile"});
    }
    if (!bundle_.has_example) return notices_.push_back("the bundle has no example: " + obstacle);
    for (unsigned hart = 0; hart < VP_BOARD_CORES; ++hart) {
      std::vector<std::string>& flags = config_.cores[hart].flags;
      flags.push_back(fmt::format("-DVP_MARK_HOOK={:#x}UL", kMarkHook));
      flags.push_back(fmt::format("-Wl,--defsym=VP_LINK_BASE={:#x},--wrap=_exit,--defsym=__wrap__exit={:#x}",
                                  workload_base(hart), kExitHook));
    }
  }

  void check_linked_for_board() const {
    const std::optional<Image>& firmware = bundle_.plan.firmware;
    if (!firmware || firmware->code_offset != 0 || is_raw_image(config_.pe_firmware)) return;
    throw InputError("the firmware is not linked for the board, whose PE runs the word after its PC",
                     {.where = firmware->name,
                      .hint = "give its .c file, or link it with -Wl,--defsym=VP_LINK_OFFSET=-4 before -T pe.ld"});
  }

  /// Empty if it can be linked in.
  std::string why_no_recorder() const {
    if (!with_recorder_) return "--no-recorder is given";
    if (!bundle_.plan.firmware) return {};
    const std::string& name = config_.pe_firmware;
    if (!name.ends_with(".c") && !is_built_in_firmware(name)) return name + " is linked already";
    return symbol(symbols::kRuntime) ? "" : name + " does not use the runtime, so the recorder cannot run beside it";
  }

  void choose_what_to_record() {
    const std::string obstacle = why_no_recorder();
    const std::optional<Image::Symbol> polls = symbol(symbols::kPollLog);
    records_polls_ = polls && polls->size == sizeof(VpRegulatorLog);
    if (records_polls_ && !obstacle.empty()) {
      records_polls_ = false;
      notices_.push_back("the regulator's polls are not recorded: " + obstacle);
    }
    if (sampled().specs.empty()) return;
    const std::string reason = obstacle.empty() ? why_board_cannot_count(sampled()) : obstacle;
    if (reason.empty()) return;
    if (with_recorder_ && !config_.part<SampleConfig>().optional) {
      throw InputError("the run cannot be sampled on the board: " + reason,
                       {.hint = "change that, or export it with --sample 0"});
    }
    notices_.push_back("the run is not sampled: " + reason);
    stop_sampling();
  }

  void stop_sampling() {
    run_.config.part<SampleConfig>().cycles = config_.part<SampleConfig>().cycles = 0;
    bundle_.plan.part<Allotment>() = {};
  }

  bool needs_recorder() const { return records_polls_ || !sampled().specs.empty(); }

  /// The free part of the DSPM is shared out. The tape gets what the others leave.
  void enlarge_logs() {
    if (!bundle_.plan.firmware) return;
    constexpr std::int64_t kRecorderBytes = 1024;
    constexpr int kTapeShares = 3;
    const std::optional<Image::Symbol> log = symbol(symbols::kLogRing);
    const std::optional<Image::Symbol> readings = symbol(symbols::kReadingLog);
    if (!log && !readings) return;
    const auto used = static_cast<std::int64_t>(size_of(*bundle_.plan.firmware, config_.soc.apmu).dspm_bytes);
    const std::int64_t free = std::max<std::int64_t>(VP_DSPM_SIZE - VP_TAPE_STACK_BYTES - kRecorderBytes - used, 0);
    const Address share = free / ((log ? 1 : 0) + (readings ? 1 : 0) + (needs_recorder() ? kTapeShares : 0));
    if (log) {
      config_.pe_flags.push_back(fmt::format("-DVP_LOG_KEPT_WORDS={}", (log->size - sizeof(VpLogCounts) + share) / 4));
    }
    if (readings) {
      config_.pe_flags.push_back(
          fmt::format("-DVP_PROFILE_KEPT_READINGS={}", (readings->size + share) / sizeof(VpProfileReading) - 1));
    }
  }

  void build_with_recorder() {
    const std::size_t counters = sampled().specs.size();
    if (!needs_recorder()) return build();
    const RunConfig without = config_;
    config_.pe_components.push_back(data_dir() / "firmware" / "export" / "pe" / "recorder.c");
    config_.pe_flags.push_back(fmt::format("-DVP_SAMPLED_COUNTERS={}", counters));
    try {
      build();
    } catch (const InputError& error) {
      throw InputError(fmt::format("with the recorder beside the firmware, {}", error.what()),
                       {.where = error.details().where,
                        .notes = error.details().notes,
                        .hint = "make room for it, or export with --no-recorder, which logs no polls and no samples"});
    }
    if (sampled().specs.size() == counters && sampled().turns.size() <= 1) return;
    // The runtime and the halt channels have taken counters that were free before.
    notices_.emplace_back("the run is not sampled: too few counters are free beside the recorder");
    config_ = without;
    stop_sampling();
    build_with_recorder();
  }

  void describe_firmware(Image& firmware) {
    Description& description = bundle_.description;
    const FirmwareSize size = size_of(firmware, config_.soc.apmu);
    description.firmware = size;
    for (const auto& [name, words] : metric_sizes(firmware)) description.metrics[name] = words;
    description.log_formats = firmware.meta;
    description.strings = strings_of(firmware);
    if (profile_plan_of(bundle_.plan)) profile_plan_of(bundle_.plan)->set_milestones(firmware, 0);

    if (const auto log = symbol(symbols::kLogRing)) {
      bundle_.capacities.push_back(fmt::format("The log keeps its first {} words.", with_commas(log->size / 4)));
    }
    if (const auto readings = symbol(symbols::kReadingLog)) {
      bundle_.capacities.push_back(fmt::format("The profiler keeps its first {} readings, two or more for each call.",
                                               with_commas(readings->size / sizeof(VpProfileReading) - 1)));
    }
    if (!needs_recorder()) return;
    description.has_recorder = true;
    description.records_polls = records_polls_;
    give_orders(firmware);
    if (symbol("vp_component_memguard")) {
      notices_.emplace_back(
          "the recorder delays MemGuard's preloads, so the cores overshoot more than in the scenario; --no-recorder "
          "leaves it out");
    }
    const std::uint64_t room =
        VP_DSPM_SIZE - std::min<std::uint64_t>(size.dspm_bytes + VP_TAPE_STACK_BYTES, VP_DSPM_SIZE);
    bundle_.capacities.push_back(fmt::format("The tape of polls and samples has {} bytes, for {} cycles at most.",
                                             with_commas(room), with_commas(cycles_on_tape(room))));
  }

  Cycle cycles_on_tape(std::uint64_t bytes) const {
    constexpr double kKeyWords = sizeof(VpTapeKey) / 4.0 / VP_TAPE_ENTRIES_PER_KEY;
    double words_per_cycle = records_polls_ ? (1 + VP_BOARD_CORES + kKeyWords) / regulator_of(config_).period : 0;
    if (const auto counters = static_cast<double>(sampled().specs.size()); counters != 0) {
      words_per_cycle += (1 + counters + kKeyWords) / static_cast<double>(config_.part<SampleConfig>().cycles);
    }
    constexpr Cycle kRounding = 1000;
    return static_cast<Cycle>(static_cast<double>(bytes) / 4 / words_per_cycle) / kRounding * kRounding;
  }

  void give_orders(Image& firmware) const {
    constexpr Cycle kLongestTimer = Cycle{1} << 30;
    if (!sampled().specs.empty() && config_.part<SampleConfig>().cycles > kLongestTimer) {
      throw InputError("the PE cannot time samples that far apart",
                       {.hint = fmt::format("use --sample {} or less", kLongestTimer)});
    }
    VpRecorderOrders orders{};
    std::ranges::copy(weights_of(regulator_of(config_)), orders.weights);
    std::ranges::copy(bundle_.description.budgets, orders.budgets);
    orders.sample_cycles = config_.part<SampleConfig>().cycles;
    for (const Allotment::Turn& turn : sampled().turns) {
      for (const Allotment::Place& place : turn) {
        orders.counters[place.spec] = place.counter;
        if (sampled().specs[place.spec].keeps_extreme()) orders.maxima |= 1U << place.spec;
      }
    }
    firmware.set_words("vp_recorder_orders", std::bit_cast<std::array<std::uint32_t, sizeof orders / 4>>(orders));
  }

  void set_up_counter(unsigned counter, const CounterSpec& spec, unsigned slot) {
    bundle_.registers.push_back(
        {counter_address(counter, VP_COUNTER_EVENT_SEL), {spec.event_sel(slot), spec.event_info()}});
    if (!spec.is_evu()) return;
    bundle_.registers.push_back({evu_slot_address(spec.evu_core(), slot), {spec.event}});
  }

  void set_up_sampling() {
    for (const Allotment::Turn& turn : sampled().turns) {
      for (const Allotment::Place& place : turn) {
        set_up_counter(place.counter, sampled().specs[place.spec], place.slot);
        bundle_.description.sampled_counters.push_back(sampled().specs[place.spec].name);
        sampled_counters_ |= 1U << place.counter;
      }
    }
  }

  /// The board has no tallies of its own. A regulator counts the same, and else the loader does if there is room.
  void set_up_request_counters() {
    const std::optional<Image>& firmware = bundle_.plan.firmware;
    const std::vector<CounterOwner> owners = firmware ? claims_of(*firmware, 0) : std::vector<CounterOwner>{};
    std::uint32_t taken = firmware && (owners.empty() || symbol(symbols::kQueue)) ? UINT32_MAX : sampled_counters_;
    for (const CounterOwner& owner : owners) taken |= owner.counters;
    const auto is_regulator = [](const CounterOwner& owner) { return owner.counters == kRequestCounters; };
    const bool are_free = (taken & kRequestCounters) == 0;
    bundle_.description.counts_requests =
        are_free || (symbol(symbols::kPollLog) && std::ranges::any_of(owners, is_regulator));
    if (!bundle_.description.counts_requests) {
      notices_.emplace_back("the results will lack the cores' requests and bandwidth: counters 4 to 19 are not free");
    }
    for (unsigned index = 0; are_free && index < VP_DUMP_REQUEST_COUNTERS; ++index) {
      const unsigned core = index % VP_BOARD_CORES;
      const unsigned cost = index / VP_BOARD_CORES;
      const unsigned event = cost % 2 == 0 ? VP_SPU_READ_REQUEST : VP_SPU_WRITE_REQUEST;
      set_up_counter(VP_DUMP_REQUEST_COUNTER0 + index,
                     cost < VP_MEM_READS ? CounterSpec{"", board_topology().spu_port(core), event}
                                         : CounterSpec{"", board_topology().port(Topology::kMemoryPort), event, core},
                     0);
    }
  }

  /// As the dump describes it, and as it is built.
  ResolvedRun run_;
  RunConfig config_;
  bool with_recorder_;
  Preparer prepare_ = make_preparer();
  Bundle bundle_;
  bool records_polls_ = false;
  std::uint32_t sampled_counters_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace

Address workload_base(unsigned hart) { return VP_DRAM_BASE + (1 + hart) * kProgramBytes; }

Bundle plan_bundle(const Scenario& scenario, const ResolvedRun& run, bool with_recorder) {
  return BundlePlanner(run, with_recorder).plan(scenario);
}

}  // namespace vp::board
