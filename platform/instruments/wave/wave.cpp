// Writes the files of --wave.

#include <fmt/core.h>

#include <deque>
#include <string_view>

#include "common/output_file.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/regs.h"
#include "platform/instruments/wave/design_probe.h"
#include "platform/instruments/wave/probe.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

// A line that begins with @ has GTKWave's display flags for the lines after it.
constexpr std::string_view kHexFlags = "22";
constexpr std::string_view kDecimalFlags = "24";

/// `names` has spaces between them.
std::string rows(std::string_view flags, std::string_view scope, std::string_view names) {
  std::string text = fmt::format("@{}\n", flags);
  for (const std::string_view name : split(names, ' ')) text += fmt::format("soc.{}{}\n", scope, name);
  return text;
}

std::string open_group(std::string_view title, const std::string& members) {
  return fmt::format("@800200\n-{0}\n{1}@1000200\n-{0}\n", title, members);
}

std::string closed_group(std::string_view title, const std::string& members) {
  return fmt::format("@c00200\n-{0}\n{1}@1401200\n-{0}\n", title, members);
}

std::string bus_group(std::string_view title, const std::string& scope) {
  return closed_group(title, rows(kHexFlags, scope,
                                  "ar_valid ar_ready ar_addr[63:0] r_valid r_ready r_data[63:0] aw_valid aw_ready "
                                  "aw_addr[63:0] w_valid w_data[63:0] b_valid b_ready"));
}

/// A save file for GTKWave that shows the signals of most interest, in groups.
std::string gtkwave_layout(const Topology& topology, unsigned cores) {
  std::string text = "[dumpfile] \"wave.fst\"\n[treeopen] soc.\n" + rows(kDecimalFlags, "", "clk cycle[63:0]");
  for (unsigned core = 0; core < cores; ++core) {
    text += open_group(fmt::format("Core {}", core), rows(kHexFlags, fmt::format("tile{}.core.", core),
                                                          "last_pc[63:0] commit0_valid trap_valid wfi") +
                                                         bus_group("Bus", fmt::format("ccu.core{}.", core)));
  }
  text += bus_group("LLC bus", "llc.bus.") + bus_group("DRAM bus", "dram.bus.");
  text += open_group("PE", rows(kHexFlags, "apmu.pe.", "pc[31:0] commit_valid wait[1:0] wait_mask[31:0]"));
  text += open_group("Interrupts", rows(kHexFlags, "interrupts.", "apmu[31:0] external[7:0] software[3:0] timer[3:0]"));

  std::string events;
  for (const EventPort& port : topology.ports())
    events += rows(kDecimalFlags, "events.", fmt::format("{0}_id[3:0] {0}_info[16:0]", port.name));
  std::string counters = rows(kHexFlags, "apmu.counters.", "pending[31:0] overflow[31:0]");
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    counters += rows(kDecimalFlags, "apmu.counters.", fmt::format("counter{}[30:0]", index));
  }
  return text + closed_group("Event ports", events) + closed_group("Counters", counters);
}

/// The blocks are woken this long before the window, and have made up for their sleep by then. It is more than a cycle
/// of the slowest APMU.
constexpr Cycle kWakeUpCycles = 16;

DesignTiming timing_of(sc_core::sc_object& block) {
  if (const auto* apmu = dynamic_cast<Apmu*>(&block)) return {.ratio = apmu->ratio()};
  // A tile registers its inputs, and an SPU knows a cycle's pins only in the next.
  if (dynamic_cast<Tile*>(&block) != nullptr) return {.moment = DesignTap::Moment::kAfterEdge};
  return {.lag = dynamic_cast<Spu*>(&block) != nullptr ? 1U : 0U};
}

class Wave final : public Instrument, CycleObserver {
 public:
  explicit Wave(Simulation& run) : run_(run) {}

  void start() override {
    for (sc_core::sc_object* block : sc_core::sc_get_top_level_objects()) probe_ports_and_design(*block);
    for (const auto& probe : probes_) probe->declare(file_);
    clock_.observe(*this, window_.from - std::min(window_.from, kWakeUpCycles));
  }

  void finish(RunResult& result) override {
    if (!closed_) close();
    if (written_) return;
    result.warnings.push_back(fmt::format(
        "there is no wave.fst: the window begins in cycle {}, and the run had only {}", window_.from, result.cycles));
  }

 private:
  void probe_ports_and_design(sc_core::sc_object& block) {
    if (auto* tile = dynamic_cast<Tile*>(&block)) probes_.push_back(probe_snoops(*tile));
    for (sc_core::sc_object* child : block.get_child_objects()) {
      if (auto* tap = dynamic_cast<DesignTap*>(child)) {
        designs_.emplace_back(*tap, timing_of(block), file_, time_of(window_.from));
      } else if (auto* socket = dynamic_cast<TargetSocket*>(child)) {
        if (auto* port = dynamic_cast<SubordinatePort*>(socket->get_interface()))
          probes_.push_back(probe_link(*port, clock_));
      }
    }
  }

  void before_cycle(Cycle now) override {
    if (window_.contains(now)) {
      for (const auto& probe : probes_) probe->before_cycle();
    }
    for (DesignProbe& design : designs_) design.before_cycle(now);
  }

  void after_cycle(Cycle now) override {
    if (window_.contains(now)) {
      file_.change(time_of(now), clock_signal_, "1");
      file_.change(time_of(now) + kCycleTime / 2, clock_signal_, "0");
      file_.change(time_of(now), cycle_signal_, fmt::format("{:064b}", now));
      for (const auto& probe : probes_) probe->record(now);
    }
    const WaveTime complete = complete_until();
    file_.write_before(complete);
    if (complete == time_of(window_.to)) close();
  }

  WaveTime complete_until() const {
    WaveTime time = time_of(std::min(clock_.elapsed(), window_.to));
    for (const DesignProbe& design : designs_) time = std::min(time, design.complete_until());
    return time;
  }

  void close() {
    closed_ = true;
    clock_.stop_observing();
    written_ = file_.close(complete_until());
    designs_.clear();
    if (!written_) return;
    OutputFile layout(run_.folder / "wave.gtkw");
    layout.write(gtkwave_layout(run_.soc.topology(), run_.soc.cores()));
    layout.close();
  }

  Simulation& run_;
  Clock& clock_ = run_.soc.clock;
  CycleWindow window_ = *run_.plan.config.debug.wave;
  WaveFile file_{run_.folder / "wave.fst"};
  WaveFile::Id clock_signal_ = file_.declare({{}, "clk"});
  WaveFile::Id cycle_signal_ = file_.declare({{}, "cycle [63:0]", 64});
  std::vector<std::unique_ptr<Probe>> probes_ = probe_blocks(run_.soc);
  std::deque<DesignProbe> designs_;
  bool closed_ = false;
  bool written_ = false;
};

}  // namespace

void register_wave(Registry& registry) {
  registry.instruments.push_back({.files = {"wave.fst", "wave.gtkw"}, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.wave ? attach<Wave>(run) : nullptr;
                                  }});
}

}  // namespace vp
