// The keys, events and figures of DRAM with banks.

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "models/memory/ddr4.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr const char* kPort = "dram";
constexpr unsigned kUsualPort = VP_PORT_DMA_SPU + 1;
/// In the order of the outcomes.
constexpr std::array kEvents = {"row_hit", "row_miss", "row_conflict"};
constexpr std::array kFigures = {"row_hits", "row_misses", "row_conflicts"};

struct Timing {
  const char* name;
  std::uint32_t Ddr4Config::*member;
  const char* description;
};

constexpr std::array<Timing, 16> kTimings = {{
    {"CL", &Ddr4Config::cl, "From a read to its data. Like the rest, in cycles of tCK"},
    {"CWL", &Ddr4Config::cwl, "From a write to its data"},
    {"tRCD", &Ddr4Config::rcd, "From an activate to a read or a write"},
    {"tRP", &Ddr4Config::rp, "From a precharge to an activate"},
    {"tRAS", &Ddr4Config::ras, "From an activate to a precharge"},
    {"tRTP", &Ddr4Config::rtp, "From a read to a precharge"},
    {"tWR", &Ddr4Config::wr, "From a write's last data to a precharge"},
    {"tCCD_S", &Ddr4Config::ccd_s, "Between two reads, or two writes"},
    {"tCCD_L", &Ddr4Config::ccd_l, "The same within a bank group"},
    {"tRRD_S", &Ddr4Config::rrd_s, "Between two activates"},
    {"tRRD_L", &Ddr4Config::rrd_l, "The same within a bank group"},
    {"tWTR_S", &Ddr4Config::wtr_s, "From a write's last data to a read"},
    {"tWTR_L", &Ddr4Config::wtr_l, "The same within a bank group"},
    {"tFAW", &Ddr4Config::faw, "A window with at most four activates"},
    {"tRFC", &Ddr4Config::rfc, "How long a refresh takes"},
    {"tREFI", &Ddr4Config::refi, "Between refreshes"},
}};

void check_timings(const Ddr4Config& ddr4) {
  const auto require = [](const char* key, double value, double least, const char* why) {
    if (value >= least) return;
    throw InputError(fmt::format("dram.{} = {} is less than {}", key, value, why),
                     {.hint = fmt::format("raise it to {} or more", least)});
  };
  require("tCK", ddr4.ck, 0.1, "any DRAM's");
  require("CL", ddr4.cl, ddr4.cwl, "CWL");
  require("tRAS", ddr4.ras, ddr4.rcd, "tRCD");
  require("tCCD_S", ddr4.ccd_s, 4, "a burst");
  require("tCCD_L", ddr4.ccd_l, ddr4.ccd_s, "tCCD_S");
  require("tRRD_L", ddr4.rrd_l, ddr4.rrd_s, "tRRD_S");
  require("tWTR_L", ddr4.wtr_l, ddr4.wtr_s, "tWTR_S");
  double all_others = 0;
  for (const Timing& timing : kTimings) all_others += timing.member != &Ddr4Config::refi ? ddr4.*timing.member : 0;
  require("tREFI", ddr4.refi, 2 * all_others, "a refresh and an access need together");
}

void declare_port(const RunConfig& config, Topology& topology) {
  if (!config.soc.dram.has_banks()) return;
  check_timings(config.soc.dram.ddr4);
  EventPort port{.name = kPort, .number = kUsualPort, .sources = topology.port(Topology::kMemoryPort).sources};
  for (const char* event : kEvents) port.events.emplace_back(event, port.events.size() + 1);
  // A plug-in may have that number.
  for (unsigned tried = 0; tried < VP_NUM_PORTS; ++tried) {
    if (std::ranges::count(topology.ports(), port.number, &EventPort::number) != 0)
      port.number = port.number % VP_NUM_PORTS + 1;
  }
  topology.add(port);
}

class RowWatch final : public Instrument {
 public:
  explicit RowWatch(Simulation& run) : run_(run), dram_(dynamic_cast<Ddr4&>(run.soc.memory.dram)) {
    run.soc.add_event_port(kPort, dram_.events);
  }

  void measure(RunResult& result) override {
    for (unsigned index = 0; index < kFigures.size(); ++index) {
      const auto outcome = static_cast<Ddr4Controller::Outcome>(index);
      std::uint64_t total = 0;
      for (unsigned source = 0; source < kMaxSources; ++source) total += dram_.count(source, outcome);
      result.stats.set(fmt::format("dram.{}", kFigures.at(index)), total);
      for (unsigned core = 0; core < run_.soc.cores(); ++core)
        result.stats.set(core_path(core, kFigures.at(index)), dram_.count(core, outcome));
    }
  }

 private:
  Simulation& run_;
  Ddr4& dram_;
};

std::vector<Key> dram_keys() {
  std::vector<Key> keys = {{"dram.map", one_of(Ddr4Config::kMaps), [](RunConfig& c) { return &c.soc.dram.ddr4.map; },
                            "An address's fields, from its high bits to its low ones"},
                           {"dram.tCK", positive_up_to(100), [](RunConfig& c) { return &c.soc.dram.ddr4.ck; },
                            "The DRAM's cycle, in nanoseconds"}};
  for (const Timing& timing : kTimings) {
    keys.push_back({fmt::format("dram.{}", timing.name), integers(1, 1'000'000),
                    [&timing](RunConfig& c) { return &(c.soc.dram.ddr4.*timing.member); }, timing.description});
  }
  for (Key& key : keys) {
    key.notice = [name = key.name](const Value&, const RunConfig& config) {
      return config.soc.dram.has_banks() ? std::nullopt
                                         : std::optional(name + " has no effect unless dram.model is \"ddr4\"");
    };
  }
  keys.insert(keys.begin(), {"dram.model", one_of(DramConfig::kModels), [](RunConfig& c) { return &c.soc.dram.model; },
                             "`ddr4`: it has banks, and the two latencies above are its controller's"});
  return keys;
}

}  // namespace

void register_dram(Registry& registry) {
  registry.add_keys(dram_keys());
  registry.add_figures({
      {"dram.row_hits", "Only with `ddr4`: the requests of the whole run that found their row open", "Row hits"},
      {"dram.row_misses", "Those that found their bank closed", "Row misses"},
      {"dram.row_conflicts", "Those that found another row open. Each core has these three too", "Row conflicts"},
  });
  for (const char* figure : kFigures) registry.add_figures({{fmt::format("cores[*].{}", figure)}});
  const auto attach_with_banks = [](Simulation& run) {
    return run.plan.config.soc.dram.has_banks() ? attach<RowWatch>(run) : nullptr;
  };
  registry.instruments.push_back({.declare = declare_port, .attach = attach_with_banks});
}

}  // namespace vp
