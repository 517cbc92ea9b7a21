// The fields that every run has in results.json.

#include "platform/sim/registry.h"

namespace vp {
namespace {

constexpr Shown kMoved = Shown::kWhenMoved;

std::vector<FigureSpec> run_figures() {
  return {
      non_numeric("status",
                  "`finished`; `failed` if the guest's code was not 0, its result was wrong, it ignored a halt, or a "
                  "co-runner ended the victim's run; `hung`; `limit`"),
      {"exit_code", "The guest's code; 0 if it gave none"},
      {.path = "cycles", .about = "Of the whole run", .label = "Whole run", .unit = "cycles", .shown = kMoved},
      {.path = "measured_cycles",
       .about = "Of the region that the workload marks, or else from the start of the victim's program",
       .label = "Measured",
       .unit = "cycles",
       .worse = Worse::kHigher,
       .shown = Shown::kAsHeadline},
      {.path = "slowdown",
       .about = "`measured_cycles` over the baseline's. Null unless both runs finished",
       .label = "Slowdown",
       .unit = "×",
       .worse = Worse::kHigher,
       .shown = kMoved},
      {"host_seconds", "How long the simulation took"},
      non_numeric("reused", "True if it was not simulated again; `host_seconds` is then that of the first time"),
      non_numeric("diagnosis", "Lines that say why the run did not finish"),
      non_numeric("warnings", "Lines that say what makes a figure doubtful"),
      non_numeric(
          "victim",
          "The core that is measured: the first that runs anything but an endless workload or one that repeats"),
      non_numeric("fidelity", "`rtl`, `fast` or `mixed`, for this run"),
      non_numeric("config", "Every key, as resolved for this run"),
      {"apmu_cycles", "The run's length on the APMU's clock"},
      {.path = "lost_events",
       .about = "Packets that did not reach the APMU, on all ports together",
       .label = "Lost events",
       .worse = Worse::kHigher,
       .shown = kMoved},
      {"event_ports.*.sent",
       "An EVU's packets, or the requests and responses for DRAM that an SPU saw. It is the sum of the next four"},
      {"event_ports.*.delivered", "Reached the counters, whether or not one selected them"},
      {"event_ports.*.lost_in_spu", "To a full FIFO or table of the SPU, or to a `fault.*` key"},
      {"event_ports.*.lost_in_fifo", "To the port's full FIFO"},
      {"event_ports.*.in_flight", "Still on their way when the run ended"},
      {"event_ports.*.fifo_peak", "The most places of that FIFO that were taken at once; 0 on the SoC's clock"},
  };
}

std::vector<FigureSpec> tally_figures() {
  return {
      {"instructions", "Committed instructions"},
      {"halted_cycles",
       "Cycles asleep in `wfi` inside the handler of an external interrupt, or where that has sent the core, which is "
       "how a core is halted"},
      {"llc_reads", "Reads of DRAM addresses that left the core"},
      {"llc_writes", "Writes likewise"},
      {"mem_reads", "LLC refills that the core caused"},
      {"mem_writes", "Evictions likewise"},
      {"mean_read_latency", "Cycles from a read request to its last beat; 0 if there was none"},
      {"worst_read_latency", "The longest of those"},
      {"read_latency_parts.ccu_wait", "Of the mean: until the coherence unit accepts the request"},
      {"read_latency_parts.path", "The snoop round, the crossbar in both directions, and the beats"},
      {"read_latency_parts.llc", "Between the LLC's request and response, less the next"},
      {"read_latency_parts.dram", "The read's own refill, and the eviction that made room for it"},
  };
}

FigureSpec victims_latency(const std::string& name, const char* label, Shown shown) {
  return {.path = "cores[*].measured." + name,
          .about = "Likewise",
          .label = label,
          .unit = "cycles",
          .worse = Worse::kHigher,
          .cores = Cores::kVictim,
          .shown = shown};
}

}  // namespace

void register_sim(Registry& registry) {
  registry.add_figures(run_figures());
  for (const FigureSpec& tally : tally_figures()) registry.add_figures({{"cores[*]." + tally.path, tally.about}});
  registry.add_figures({non_numeric("cores[*].measured", "The same tallies, for the measured region"),
                        victims_latency("mean_read_latency", "Mean read latency", Shown::kAsHeadline),
                        victims_latency("worst_read_latency", "Worst read latency", kMoved)});
  for (const FigureSpec& tally : tally_figures()) {
    if (!tally.path.ends_with("_read_latency")) registry.add_figures({{"cores[*].measured." + tally.path}});
  }
  registry.add_figures({non_numeric("dma",
                                    "Null without a DMA engine. It has a core's fields, but for `instructions` and "
                                    "`periods`, and is halted while it is paused")});
  for (const FigureSpec& tally : tally_figures()) {
    if (tally.path != "instructions") registry.add_figures({{"dma." + tally.path}, {"dma.measured." + tally.path}});
  }
  registry.add_figures(
      {non_numeric("measured_total", "The four kinds of request of all cores, in the measured region")});
  for (const std::string kind : {"llc_reads", "llc_writes", "mem_reads", "mem_writes"})
    registry.add_figures({{.path = "measured_total." + kind, .label = kind, .shown = kMoved}});
}

}  // namespace vp
