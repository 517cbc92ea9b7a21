// A plug-in of our own kind of block, with an instrument and a workload, which misbehaves on request.

#include <array>
#include <filesystem>
#include <stdexcept>

#include "common/output_file.h"
#include "models/devices/peripheral.h"
#include "platform/instruments/plugins/plugin.h"

namespace {

constexpr std::array<std::string_view, 6> kFaults = {"none", "build", "unwired", "tick", "wide", "twice"};
constexpr vp::Cycle kPulses = 30;

/// Sends `even` or `odd` in each of its first cycles, and with every third also `third`. The info is the cycle.
struct Pulses final : vp::Block {
  Pulses(const sc_core::sc_module_name& name, vp::Clock& clock, std::string fault)
      : Block(name, clock), fault(std::move(fault)) {}

  vp::Cycle tick(vp::Cycle now) override {
    if (now >= kPulses) return vp::kNever;
    if (fault == "tick") throw std::runtime_error("asked to in tick");
    if (fault == "twice") events.send({.id = 1}, now);
    const auto id = static_cast<std::uint8_t>(fault == "wide" ? 16 : 1 << now % 2 | (now % 3 == 0 ? 4 : 0));
    events.send({.id = id, .source = 2, .info = static_cast<std::uint32_t>(now)}, now);
    return now + 1;
  }

  std::string fault;
  vp::Output<vp::EventPacket> events{"events"};
};

struct Tally final : vp::Peripheral {
  static constexpr vp::Address kBytes = 0x1000;
  Tally(const sc_core::sc_module_name& name, vp::Clock& clock, vp::Address base)
      : Peripheral(name, clock, base, kBytes) {
    declare({{.name = "COUNT", .offset = 4, .reset = 41}});
  }
};

struct Overdue final : vp::Instrument {
  explicit Overdue(vp::Simulation& /*simulation*/) {}
  vp::Cycle due() const override { return kPulses; }
};

struct LastCycle final : vp::Instrument {
  explicit LastCycle(vp::Simulation& simulation) : simulation(simulation) {}
  void measure(vp::RunResult& result) override {
    result.stats.set("last_cycle", simulation.now());
    vp::OutputFile file(simulation.folder / "last.txt");
    file.write("written");
    file.close();
  }
  vp::Simulation& simulation;
};

}  // namespace

// Outside any namespace, as another library may have one too.
struct Config {
  std::uint32_t value = 0;
};

VP_PLUGIN(vp::Plugin& plugin) {
  if (plugin.name == "thrower") throw std::runtime_error("asked to in the entry");
  if (plugin.name.starts_with("part")) {
    return plugin.registry.add_keys({{plugin.name + ".value", vp::kAnyWord, vp::field_of(&Config::value), ""}});
  }
  if (plugin.name == "namesake") return plugin.registry.workloads.push_back({"paging", {}});
  if (plugin.name == "unguarded") return plugin.figures.push_back({.path = "x", .worse = vp::Worse::kHigher});
  if (plugin.name == "lanes") {
    plugin.figures = {{.path = "rates[*]", .label = "Rate", .worse = vp::Worse::kLower}};
    plugin.build = [](vp::PluginSite& site) {
      site.add_figure("rates[0]", [] { return 7; });
      site.add_figure("rates[1]", [] { return 3; });
    };
    return;
  }
  if (plugin.name == "mute") return plugin.figures.push_back({"never"});
  if (plugin.name == "late") return plugin.registry.instruments.push_back({.attach = vp::attach<Overdue>});
  if (plugin.name == "tally") {
    plugin.register_bytes = Tally::kBytes;
    plugin.build = [](vp::PluginSite& site) {
      site.map(site.make<Tally>("registers", site.clock, site.integer("address")).bus());
    };
    return;
  }
  plugin.ports = {
      {.name = "", .kind = vp::EventPort::Kind::kMultiHot, .events = {{"even", 1}, {"odd", 2}, {"third", 4}}}};
  if (plugin.name == "two_bits") plugin.ports[0].events = {{"both", 3}};
  plugin.keys = {{"fault", vp::one_of(kFaults), "none"}};
  plugin.build = [](vp::PluginSite& site) {
    const auto fault = std::get<std::string>(site.value("fault"));
    if (fault == "build") throw std::runtime_error("asked to in build");
    if (fault != "unwired") site.add_event_port("", site.make<Pulses>("pulses", site.clock, fault).events);
  };

  plugin.registry.add_figures({{.path = "last_cycle", .label = "Last cycle"}});
  plugin.registry.instruments.push_back({.files = {"last.txt"}, .attach = vp::attach<LastCycle>});
  plugin.registry.workloads.push_back({"greeting", [](const vp::RunConfig&, unsigned) {
                                         return vp::Recipe{{std::filesystem::absolute("greeting.c")}};
                                       }});
}
