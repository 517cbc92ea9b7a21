#include "platform/sim/roi_stats.h"

namespace vp {

void RoiStats::mark_region(bool begins) {
  if (exit_) return;
  if (!begins) {
    if (begin_) end_ = read();
    return;
  }
  end_.reset();
  if (!begin_) begin_ = start_window();
}

void RoiStats::mark_entry() {
  if (!begin_ && !exit_) entry_ = start_window();
}

void RoiStats::start_again() {
  if (region_open() && !exit_) begin_ = start_window();
  mark_entry();
}

RoiStats::Reading RoiStats::start_window() {
  for (unsigned core = 0; core < managers(); ++core) tally_at(core).start_window();
  return read();
}

CoreTally RoiStats::counts(unsigned core) const {
  const TrafficTally::Counts& traffic = tally_at(core).counts();
  const bool is_core = core < soc_.cores();
  return {.instructions = is_core ? harts_[core].instructions() : 0,
          .halted_cycles = is_core ? halts_[core].halted_cycles(soc_.clock.elapsed()) : dma_->paused_cycles(),
          .llc_reads = traffic.requests[kRead],
          .llc_writes = traffic.requests[kWrite],
          .mem_reads = soc_.memory_tally.requests(source_at(core), kRead),
          .mem_writes = soc_.memory_tally.requests(source_at(core), kWrite)};
}

RoiStats::Reading RoiStats::read() const {
  Reading reading{.cycle = soc_.clock.elapsed()};
  for (unsigned core = 0; core < managers(); ++core) {
    const TrafficTally& tally = tally_at(core);
    const std::span<const std::uint64_t> reads = tally.latencies().counts();
    reading.cores[core] = {counts(core),
                           tally.counts(),
                           soc_.latency.sums(source_at(core)),
                           {tally.latencies().width(), {reads.begin(), reads.end()}}};
  }
  return reading;
}

CoreTally RoiStats::between(const Reading::Core& from, const Reading::Core& to, Cycle worst_read_latency) {
  const auto reads = static_cast<double>(to.traffic.answered_reads - from.traffic.answered_reads);
  const auto latency = static_cast<double>(to.traffic.read_latency_sum - from.traffic.read_latency_sum);
  return {.instructions = to.counts.instructions - from.counts.instructions,
          .halted_cycles = to.counts.halted_cycles - from.counts.halted_cycles,
          .llc_reads = to.counts.llc_reads - from.counts.llc_reads,
          .llc_writes = to.counts.llc_writes - from.counts.llc_writes,
          .mem_reads = to.counts.mem_reads - from.counts.mem_reads,
          .mem_writes = to.counts.mem_writes - from.counts.mem_writes,
          .mean_read_latency = reads > 0 ? latency / reads : 0,
          .worst_read_latency = worst_read_latency,
          .read_latency_parts = (to.latency - from.latency).per(reads)};
}

void RoiStats::finish(RunResult& result) const {
  const Reading last = read();
  const Reading begin = begin_.value_or(entry_);
  const Reading end = end_.value_or(exit_.value_or(last));
  result.cycles = last.cycle;
  result.measured_cycles = end.cycle - begin.cycle;
  result.measured_from = begin.cycle;
  result.cores.resize(soc_.cores());
  for (unsigned index = 0; index < managers(); ++index) {
    CoreResult& core = index < soc_.cores() ? result.cores[index] : result.dma.emplace();
    core.whole_run = between({}, last.cores[index], last.cores[index].traffic.worst_read_latency);
    core.measured = between(begin.cores[index], end.cores[index], end.cores[index].traffic.worst_in_window);
    core.read_latencies = end.cores[index].read_latencies;
  }
}

}  // namespace vp
