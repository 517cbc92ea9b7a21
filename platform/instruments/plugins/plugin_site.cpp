#include "platform/instruments/plugins/plugin_site.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "platform/instruments/plugins/plugin.h"

namespace vp {
namespace {

/// The APMU's RTL and its twin would each make something else of a field that is too wide.
struct PacketCheck final : Receiver<EventPacket> {
  explicit PacketCheck(std::string name) : port(std::move(name)) {}
  void deliver(const EventPacket& packet, Cycle visible) override {
    const auto refuse = [this](const char* what) {
      throw std::runtime_error(fmt::format("the port '{}' {}", port, what));
    };
    if (EventPacket::unpack(packet.pack()) != packet)
      refuse("got a packet with more than 4 bits of ID or source, or 17 of info");
    if (packet.id != 0 && std::exchange(latest, visible) == visible) refuse("got two packets for one cycle");
  }

  std::string port;
  Cycle latest = kNever;
};

}  // namespace

std::string port_name(const Plugin& plugin, const std::string& own) {
  return own.empty() ? plugin.name : plugin.name + '_' + own;
}

PluginSite::PluginSite(const sc_core::sc_module_name& name, const Plugin& plugin, Simulation& simulation)
    : sc_module(name), simulation(simulation), clock(simulation.soc.clock), plugin_(plugin) {
  if (plugin.build) plugin.build(*this);
  check_all_is_wired();
}

void PluginSite::check_all_is_wired() const {
  const auto require = [this](bool declared, const char* what, const std::string& name) {
    if (declared && !simulation.soc.is_wired(what, name))
      throw std::runtime_error(
          fmt::format("the {} '{}' is declared, and the build function does not wire it", what, name));
  };
  require(plugin_.register_bytes != 0, "range", plugin_.name);
  require(plugin_.has_interrupt, "interrupt", plugin_.name);
  require(plugin_.is_bus_master, "manager", plugin_.name);
  for (const EventPort& port : plugin_.ports) require(true, "event port", port_name(plugin_, port.name));
  for (const FigureSpec& figure : plugin_.figures) {
    if (std::ranges::none_of(figures_, [&figure](const auto& given) { return matches(figure.path, given.first); }))
      throw std::runtime_error(fmt::format("the figure {} is declared, and not given", plugin_.path_of(figure.path)));
  }
}

Value PluginSite::value(const std::string& key) const {
  RunConfig config = simulation.plan.config;
  const Key* found = plugin_.registry.find_key(plugin_.path_of(key));
  if (found == nullptr)
    throw std::runtime_error(fmt::format("the key {} is read, and not declared", plugin_.path_of(key)));
  return found->get(config);
}

TargetBridgeConfig PluginSite::target_config() {
  return {.base = simulation.soc.topology().range(plugin_.name).base,
          .on_error = [this, warned = false](const Payload& access) mutable {
            if (std::exchange(warned, true)) return;
            simulation.warn(fmt::format(
                "the plug-in '{}' answered a {} of {:#x} in cycle {} with {}, which a core ignores", plugin_.name,
                access.is_read() ? "read" : "write", access.get_address(), clock.now(), access.get_response_string()));
          }};
}

void PluginSite::map_link(TargetSocket& registers) { simulation.soc.map({plugin_.name}, registers); }

void PluginSite::add_link(InitiatorSocket& bus) {
  if (!plugin_.has_spu) return simulation.soc.add_manager(plugin_.name, bus);
  auto& spu = make<Spu>("spu", clock, SpuConfig{.source_mask = 0, .fidelity = simulation.plan.config.soc.spu_fidelity});
  bus.bind(spu.link.in);
  simulation.soc.add_manager(plugin_.name, spu.link.out);
  simulation.soc.add_event_port(plugin_.name, spu);
}

void PluginSite::connect_irq(Output<InterruptLines>& line) { simulation.soc.connect_irq(plugin_.name, line); }

void PluginSite::add_event_port(const std::string& name, Output<EventPacket>& events) {
  events.bind(make<PacketCheck>(port_name(plugin_, name)));
  simulation.soc.add_event_port(port_name(plugin_, name), events);
}

void PluginSite::add_figure(const std::string& path, std::function<Json()> read) {
  if (find_figure(plugin_.figures, path) == nullptr)
    throw std::runtime_error(fmt::format("the figure {} is given, and not declared", plugin_.path_of(path)));
  figures_[path] = std::move(read);
}

void PluginSite::keep(std::function<void(Archive&)> list, std::function<bool()> come_to_rest) {
  list_state_ = std::move(list);
  come_to_rest_ = std::move(come_to_rest);
}

void PluginSite::serialize(Archive& archive) const {
  if (list_state_) return archive.part("plug-in " + plugin_.name, [&] { list_state_(archive); });
  if (!plugin_.build || archive.restores()) return;
  throw InputError(fmt::format("the plug-in '{}' cannot be saved", plugin_.name),
                   {.hint = "call site.keep() in its build function; " + manual_page("snapshots.md") + " shows how"});
}

void PluginSite::measure(Stats& stats) const {
  for (const auto& [path, read] : figures_) stats.set(plugin_.path_of(path), read());
}

}  // namespace vp
