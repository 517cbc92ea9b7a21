#include "platform/instruments/sampler/counter_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace vp {
namespace {

/// Above any value that a packet can carry.
constexpr std::uint32_t kNoMinimum = 1U << 17;

Address counter_register(unsigned counter, unsigned offset) {
  return VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * counter + offset;
}

Address slot_register(const CounterSpec& spec, unsigned slot) {
  return VP_EVU_BASE + VP_EVU_STRIDE * spec.evu_core() + VP_EVU_SLOT0 - sizeof(std::uint32_t) * slot;
}

}  // namespace

CounterSampler::CounterSampler(Simulation& run)
    : soc_(run.soc),
      allotment_(run.plan.part<Allotment>()),
      config_(run.plan.config.part<SampleConfig>()),
      guard_cycles_(turn_guard_cycles(soc_.apmu.config())),
      path_(run.folder / kCountersFile),
      file_(path_),
      wrapped_(soc_, allotment_.specs),
      columns_(allotment_.specs.size()) {}

void CounterSampler::start() {
  std::vector<std::string> names;
  for (const CounterSpec& spec : allotment_.specs) names.push_back(spec.name);
  file_.write(fmt::format("{}\n", fmt::join(names, ",")));
  select_evu_events(turn());
  start_turn();
}

Cycle CounterSampler::due() const {
  const Cycle row_end = row_start_ + config_.cycles;
  return multiplexed() ? std::min(row_end, turn_end_ - (counting_ ? guard_cycles_ : 0)) : row_end;
}

void CounterSampler::serve() {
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

void CounterSampler::measure(RunResult& result) {
  // A short last row keeps the totals exact. Estimates have no exact totals, and some would have had no turn.
  if (!multiplexed() && soc_.clock.elapsed() > row_start_) write_row();
  file_.close();
  wrapped_.mark(path_);
  std::ranges::move(warnings_, std::back_inserter(result.warnings));
  std::ranges::move(wrapped_.warnings(), std::back_inserter(result.warnings));
  result.stats.set("wrapped_latencies", wrapped_.totals());
}

void CounterSampler::write_register(Address address, std::uint32_t value) {
  soc_.poke32(address, value);
  written_[address] = value;
}

void CounterSampler::select_evu_events(const Allotment::Turn& turn) {
  for (const Place& place : turn) {
    const CounterSpec& spec = spec_of(place);
    if (spec.is_evu() && !columns_[place.spec].lost) write_register(slot_register(spec, place.slot), spec.event);
  }
}

void CounterSampler::start_turn() {
  for (const Place& place : turn()) {
    if (columns_[place.spec].lost) continue;
    write_register(counter_register(place.counter, VP_COUNTER_EVENT_INFO), spec_of(place).event_info());
    write_register(counter_register(place.counter, VP_COUNTER_EVENT_SEL), spec_of(place).event_sel(place.slot));
    restart(place);
  }
  counting_ = true;
  turn_end_ = soc_.clock.elapsed() + config_.multiplex_cycles;
}

void CounterSampler::stop_turn() {
  for (const Place& place : turn()) {
    if (!columns_[place.spec].lost) write_register(counter_register(place.counter, VP_COUNTER_EVENT_SEL), 0);
  }
  counting_ = false;
  select_evu_events(allotment_.turns[(turn_ + 1) % allotment_.turns.size()]);
}

// Sums are only read, and taken as differences. An extreme has to start afresh.
void CounterSampler::restart(const Place& place) {
  const Address value = counter_register(place.counter, VP_COUNTER_VALUE);
  const CounterSpec& spec = spec_of(place);
  if (spec.keeps_extreme()) soc_.poke32(value, spec.operation->opcode == VP_OP_KEEP_MIN ? kNoMinimum : 0);
  last_values_[place.counter] = soc_.peek32(value) & VP_COUNTER_VALUE_MASK;
}

void CounterSampler::notice_overwrites() {
  const std::uint32_t overwritten = soc_.apmu.take_overwritten_counters();
  const auto changed = [this](Address address) {
    const auto found = written_.find(address);
    return soc_.peek32(address) != (found != written_.end() ? found->second : 0);
  };
  for (const Allotment::Turn& any_turn : allotment_.turns) {
    for (const Place& place : any_turn) {
      if (columns_[place.spec].lost) continue;
      const CounterSpec& spec = spec_of(place);
      const bool slot_lost = spec.is_evu() && changed(slot_register(spec, place.slot));
      if (!slot_lost && (overwritten >> place.counter & 1) == 0 &&
          !changed(counter_register(place.counter, VP_COUNTER_EVENT_SEL)) &&
          !changed(counter_register(place.counter, VP_COUNTER_EVENT_INFO))) {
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

void CounterSampler::collect() {
  const Cycle cycles = soc_.clock.elapsed() - std::exchange(collected_until_, soc_.clock.elapsed());
  wrapped_.collect(row_start_ / config_.cycles, [this](std::size_t spec) {
    return counting_ && !columns_[spec].lost && std::ranges::count(turn(), spec, &Place::spec) != 0;
  });
  for (const Place& place : turn()) {
    Column& column = columns_[place.spec];
    if (column.lost) continue;
    if (counting_) column.cycles_counted += cycles;
    const CounterSpec& spec = spec_of(place);
    const std::uint32_t value = soc_.peek32(counter_register(place.counter, VP_COUNTER_VALUE)) & VP_COUNTER_VALUE_MASK;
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

void CounterSampler::write_row() {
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

}  // namespace vp
