#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "common/text.h"
#include "platform/counters/counter_spec.h"
#include "platform/soc/latency_wraps.h"
#include "platform/soc/soc.h"

namespace vp {

/// Counts the latencies that had wrapped when the sampled counters took them. The APMU itself cannot tell.
class WrappedSamples {
 public:
  WrappedSamples(Soc& soc, const std::vector<CounterSpec>& specs) : soc_(soc), specs_(specs) {
    for (std::size_t index = 0; index < specs.size(); ++index) {
      if (specs[index].takes_latency()) watch(index);
    }
  }

  /// Puts into `row` those that have reached the APMU by now, if their counter, by its index, has been counting.
  void collect(std::uint64_t row, const std::function<bool(std::size_t)>& is_counting) {
    while (!in_flight_.empty() && in_flight_.begin()->first <= soc_.clock.elapsed()) {
      const std::size_t index = in_flight_.extract(in_flight_.begin()).mapped();
      if (is_counting(index)) ++counts_[specs_[index].name][row];
    }
  }

  /// By counter, for those that have any.
  std::map<std::string, std::uint64_t> totals() const {
    std::map<std::string, std::uint64_t> totals;
    for (const auto& [name, rows] : counts_) {
      for (const auto& [row, count] : rows) totals[name] += count;
    }
    return totals;
  }

  /// Gives each of those a further column in the finished file, with the number in each row.
  void mark(const std::filesystem::path& csv) const {
    if (counts_.empty()) return;
    std::ifstream unmarked(csv);
    std::filesystem::remove(csv);  // It stays open.
    OutputFile marked(csv);
    std::string line;
    std::getline(unmarked, line);
    for (const auto& [name, rows] : counts_) line += fmt::format(",{}.partial", name);
    marked.write(line + '\n');
    for (std::uint64_t row = 0; std::getline(unmarked, line); ++row) {
      for (const auto& [name, rows] : counts_) line += fmt::format(",{}", rows.contains(row) ? rows.at(row) : 0);
      marked.write(line + '\n');
    }
    marked.close();
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    for (const auto& [name, count] : totals()) {
      warnings.push_back(fmt::format(
          "the counter '{0}' is partial: {1} of its latencies wrapped at 65,536 cycles, as an SPU has 16 bits for "
          "them; '{0}.partial' in counters.csv counts them in each row. Shorten them, or take the simulator's own "
          "mean_read_latency and worst_read_latency",
          name, with_commas(count)));
    }
    return warnings;
  }

 private:
  void watch(std::size_t index) {
    // To the pins, through the SPU, and through the counter's ALU. With a clock of its own the APMU may take longer.
    constexpr Cycle kPacketCycles = 6;
    const CounterSpec& spec = specs_[index];
    Spu& spu = *soc_.event_sources().at(spec.port.name).spu;
    const ApmuConfig& apmu = soc_.apmu.config();
    const Cycle delay = kPacketCycles + (apmu.has_own_clock() ? apmu.crossing_cycles : spu.config().extra_delay);
    spu.link.add_observer(links_.emplace_back([=, this, &spec, &spu](const Payload& payload, Cycle last_beat) {
      const unsigned source = axi(payload).id >> spu.config().source_shift & spu.config().source_mask;
      if (payload.is_read() == (spec.event == VP_SPU_READ_RESPONSE) && spec.source.value_or(source) == source)
        in_flight_.emplace(last_beat + delay, index);
    }));
  }

  Soc& soc_;
  const std::vector<CounterSpec>& specs_;
  std::list<LatencyWraps> links_;
  /// Counters, by when the packet will have been counted.
  std::multimap<Cycle, std::size_t> in_flight_;
  /// By the counter's name, and then by row.
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> counts_;
};

}  // namespace vp
