#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/input_error.h"
#include "common/output_file.h"
#include "platform/counters/allotment.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/instruments/sampler/wrapped_samples.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

/// Above any value that a packet can carry.
constexpr std::uint32_t kNoMinimum = 1U << 17;

constexpr const char* kCountersFile = "counters.csv";

/// Programs and reads the APMU's counters as a debugger would, at no cost in cycles, and streams counters.csv.
class CounterSampler final : public Instrument {
 public:
  explicit CounterSampler(Simulation& run) : run_(run) {}

  void start() override {
    std::vector<std::string> names;
    for (const CounterSpec& spec : allotment_.specs) names.push_back(spec.name);
    file_.write(fmt::format("{}\n", fmt::join(names, ",")));
    notice_overwrites();  // In a state that was restored.
    select_evu_events(turn());
    start_turn();
  }

  Cycle due() const override {
    const Cycle row_end = row_start_ + config_.cycles;
    return multiplexed() ? std::min(row_end, turn_end_ - (counting_ ? guard_cycles_ : 0)) : row_end;
  }

  /// Needs to be called within 2^14 cycles: a counter may add 2^16 per cycle, and has 31 bits.
  void serve() override {
    const Cycle now = soc_.clock.elapsed();
    notice_overwrites();
    collect();
    if (now == row_start_ + config_.cycles) write_row();
    if (multiplexed() && now == turn_end_ - guard_cycles_) stop_turn();
    if (multiplexed() && now == turn_end_) {
      turn_ = (turn_ + 1) % allotment_.turns.size();
      start_turn();
    }
  }

  void measure(RunResult& result) override {
    // A short last row keeps the totals exact. Estimates have no exact totals, and some would have had no turn.
    if (!multiplexed() && soc_.clock.elapsed() > row_start_) write_row();
    file_.close();
    wrapped_.mark(run_.folder / kCountersFile);
    std::ranges::move(warnings_, std::back_inserter(result.warnings));
    std::ranges::move(wrapped_.warnings(), std::back_inserter(result.warnings));
    result.stats.set("wrapped_latencies", wrapped_.totals());
  }

 private:
  using Place = Allotment::Place;

  struct Column {
    /// Of the sample so far. An extreme has none until its first event.
    std::optional<std::uint64_t> value;
    Cycle cycles_counted = 0;
    /// The guest has overwritten its counter or slot, so the column stays empty.
    bool lost = false;
  };

  bool multiplexed() const { return allotment_.turns.size() > 1; }
  const Allotment::Turn& turn() const { return allotment_.turns[turn_]; }
  const CounterSpec& spec_of(const Place& place) const { return allotment_.specs[place.spec]; }

  void write_register(Address address, std::uint32_t value) {
    soc_.poke32(address, value);
    written_[address] = value;
  }

  void select_evu_events(const Allotment::Turn& turn) {
    for (const Place& place : turn) {
      const CounterSpec& spec = spec_of(place);
      if (spec.is_evu() && !columns_[place.spec].lost)
        write_register(evu_slot_address(spec.evu_core(), place.slot), spec.event);
    }
  }

  void start_turn() {
    for (const Place& place : turn()) {
      if (columns_[place.spec].lost) continue;
      write_register(counter_address(place.counter, VP_COUNTER_EVENT_INFO), spec_of(place).event_info());
      write_register(counter_address(place.counter, VP_COUNTER_EVENT_SEL), spec_of(place).event_sel(place.slot));
      restart(place);
    }
    counting_ = true;
    turn_end_ = soc_.clock.elapsed() + config_.multiplex_cycles;
  }

  void stop_turn() {
    for (const Place& place : turn()) {
      if (!columns_[place.spec].lost) write_register(counter_address(place.counter, VP_COUNTER_EVENT_SEL), 0);
    }
    counting_ = false;
    select_evu_events(allotment_.turns[(turn_ + 1) % allotment_.turns.size()]);
  }

  // Sums are only read, and taken as differences. An extreme has to start afresh.
  void restart(const Place& place) {
    const Address value = counter_address(place.counter, VP_COUNTER_VALUE);
    const CounterSpec& spec = spec_of(place);
    if (spec.keeps_extreme()) soc_.poke32(value, spec.operation->opcode == VP_OP_KEEP_MIN ? kNoMinimum : 0);
    last_values_[place.counter] = soc_.peek32(value) & VP_COUNTER_VALUE_MASK;
  }

  void notice_overwrites() {
    const std::uint32_t overwritten = soc_.apmu.take_overwritten_counters();
    const auto changed = [this](Address address) {
      const auto found = written_.find(address);
      return soc_.peek32(address) != (found != written_.end() ? found->second : 0);
    };
    for (const Allotment::Turn& any_turn : allotment_.turns) {
      for (const Place& place : any_turn) {
        if (columns_[place.spec].lost) continue;
        const CounterSpec& spec = spec_of(place);
        const bool slot_lost = spec.is_evu() && changed(evu_slot_address(spec.evu_core(), place.slot));
        if (!slot_lost && (overwritten >> place.counter & 1) == 0 &&
            !changed(counter_address(place.counter, VP_COUNTER_EVENT_SEL)) &&
            !changed(counter_address(place.counter, VP_COUNTER_EVENT_INFO))) {
          continue;
        }
        columns_[place.spec].lost = true;
        warnings_.push_back(fmt::format(
            "by cycle {}, firmware or a program had overwritten {}, so '{}' is empty in counters.csv from there on{}",
            soc_.clock.elapsed(),
            slot_lost ? fmt::format("slot {} of core {}'s EVU", place.slot, spec.evu_core())
                      : fmt::format("counter {}", place.counter),
            spec.name, slot_lost ? "" : "; firmware can claim its counters with VP_OWN_COUNTERS"));
      }
    }
  }

  void collect() {
    const Cycle cycles = soc_.clock.elapsed() - std::exchange(collected_until_, soc_.clock.elapsed());
    wrapped_.collect(row_start_ / config_.cycles, [this](std::size_t spec) {
      return counting_ && !columns_[spec].lost && std::ranges::count(turn(), spec, &Place::spec) != 0;
    });
    for (const Place& place : turn()) {
      Column& column = columns_[place.spec];
      if (column.lost) continue;
      if (counting_) column.cycles_counted += cycles;
      const CounterSpec& spec = spec_of(place);
      const std::uint32_t value = soc_.peek32(counter_address(place.counter, VP_COUNTER_VALUE)) & VP_COUNTER_VALUE_MASK;
      if (!spec.keeps_extreme()) {
        column.value = column.value.value_or(0) + ((value - last_values_[place.counter]) & VP_COUNTER_VALUE_MASK);
      } else if (spec.operation->opcode == VP_OP_KEEP_MAX) {
        column.value = std::max<std::uint64_t>(column.value.value_or(0), value);
      } else if (value != kNoMinimum) {
        column.value = std::min<std::uint64_t>(column.value.value_or(value), value);
      }
      restart(place);
    }
  }

  void write_row() {
    const Cycle cycles = soc_.clock.elapsed() - std::exchange(row_start_, soc_.clock.elapsed());
    std::vector<std::string> cells(columns_.size());
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      Column& column = columns_[index];
      if (column.value && !column.lost) {
        // As perf does, scale a count up to the time for which it was not counted.
        const bool partial = column.cycles_counted < cycles && !allotment_.specs[index].keeps_extreme();
        const double scale = static_cast<double>(cycles) / static_cast<double>(column.cycles_counted);
        cells[index] = partial ? fmt::to_string(std::llround(static_cast<double>(*column.value) * scale))
                               : fmt::to_string(*column.value);
      }
      column = {.value = std::nullopt, .lost = column.lost};
    }
    file_.write(fmt::format("{}\n", fmt::join(cells, ",")));
  }

  Simulation& run_;
  Soc& soc_ = run_.soc;
  const Allotment& allotment_ = run_.plan.part<Allotment>();
  const SampleConfig& config_ = run_.plan.config.part<SampleConfig>();
  Cycle guard_cycles_ = turn_guard_cycles(soc_.apmu.config());
  OutputFile file_{run_.folder / kCountersFile};
  WrappedSamples wrapped_{soc_, allotment_.specs};

  std::vector<Column> columns_ = std::vector<Column>(allotment_.specs.size());
  std::array<std::uint32_t, VP_NUM_COUNTERS> last_values_{};
  /// What we last wrote to each configuration register.
  std::map<Address, std::uint32_t> written_;
  std::vector<std::string> warnings_;

  Cycle row_start_ = 0;
  Cycle collected_until_ = 0;
  std::size_t turn_ = 0;
  Cycle turn_end_ = 0;
  bool counting_ = false;
};

void plan_sampling(RunPlan& plan, PreparedRun& run) {
  const RunConfig& config = plan.config;
  const auto& sample = config.part<SampleConfig>();
  if (sample.cycles == 0) return;
  const auto skip = [&run](const std::string& reason) {
    run.notices.push_back("a run is not sampled, nor validated: " + reason);
  };
  check_sources(sampled_counters(config), config.soc.apmu);
  std::vector<CounterOwner> owners = plan.counter_owners;
  // A queue hands out whatever counters nobody has claimed.
  const bool claims_unknown = plan.firmware && (owners.empty() || plan.firmware->find(symbols::kQueue));
  if (sample.optional && claims_unknown) return skip(plan.firmware->name + " may use any counter");
  if (plan.firmware && owners.empty() && plan.has_halt_handler()) owners.push_back(halt_channels(plan.halt_channels()));
  auto& sampled = plan.part<Allotment>();
  try {
    sampled = allot(sampled_counters(config), owners, sample.multiplex_cycles != 0);
  } catch (const InputError& error) {
    if (!sample.optional) throw;
    return skip(error.what());
  }
  if (const std::size_t turns = sampled.turns.size(); turns > 1) {
    check_multiplexing(turns, sample.multiplex_cycles, sample.cycles, config.soc.apmu);
    run.notices.push_back(fmt::format("the sampled counters take {} turns, so counters.csv holds estimates", turns));
  }
  for (const CounterSpec& spec : sampled.specs)
    run.digest += fmt::format("{} {} {} {}\n", spec.name, spec.event, spec.event_sel(0), spec.event_info());
}

}  // namespace

void register_sampler(Registry& registry) {
  registry.add_keys({
      {"sample.cycles", kAnyCycles, field_of(&SampleConfig::cycles),
       "Cycles per row of `counters.csv`; 0 for no sampling"},
      {"sample.multiplex_cycles", kAnyWord, field_of(&SampleConfig::multiplex_cycles),
       "Not 0: counters that do not fit together take turns of this many cycles"},
      {"sample.optional", kBoolean, field_of(&SampleConfig::optional),
       "`true`: if firmware needs the counters, go without sampling"},
  });
  registry.add_figures(
      {{"wrapped_latencies.*",
        "By sampled counter, for those that took any: the latencies of 2^16 cycles or more, of which a "
        "packet has only the rest"}});
  registry.absent.set("wrapped_latencies", Json::object());
  registry.instruments.push_back({.files = {kCountersFile}, .prepare = plan_sampling, .attach = [](Simulation& run) {
                                    return run.plan.part<Allotment>().specs.empty() ? nullptr
                                                                                    : attach<CounterSampler>(run);
                                  }});
}

}  // namespace vp
