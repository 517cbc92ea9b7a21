#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "models/bus/archive.h"
#include "models/bus/initiator_bridge.h"
#include "models/bus/interrupt_bridge.h"
#include "models/bus/target_bridge.h"
#include "platform/sim/simulation.h"
#include "platform/sim/value_spec.h"

namespace vp {

struct Plugin;

/// The module in which a plug-in builds its block. Sockets are those of any TLM-2.0 model, of any width, or ours.
class PluginSite final : public sc_core::sc_module {
 public:
  PluginSite(const sc_core::sc_module_name& name, const Plugin& plugin, Simulation& simulation);

  /// Of one of its own keys, or of `address`, `interrupt` or `port`.
  Value value(const std::string& key) const;
  std::int64_t integer(const std::string& key) const { return std::get<std::int64_t>(value(key)); }

  /// It lasts as long as the run.
  template <typename Model, typename... Arguments>
  Model& make(Arguments&&... arguments) {
    auto model = std::make_shared<Model>(std::forward<Arguments>(arguments)...);
    owned_.push_front(model);
    return *model;
  }

  /// A standard target sees offsets from `address`.
  template <unsigned Width>
  void map(tlm::tlm_base_target_socket_b<Width>& registers) {
    if (auto* ours = dynamic_cast<LinkTargetSocket*>(&registers)) return map_link(*ours);
    auto& bridge = make<TargetBridge<Width>>("target_bridge", clock, target_config());
    bridge.socket.bind(registers);
    map_link(bridge.bus());
  }
  template <unsigned Width, typename Forward, typename Backward, int Most, sc_core::sc_port_policy Policy>
  void add_manager(tlm::tlm_base_initiator_socket<Width, Forward, Backward, Most, Policy>& bus) {
    if (auto* ours = dynamic_cast<LinkInitiatorSocket*>(&bus)) return add_link(*ours);
    auto& bridge = make<InitiatorBridge<Width>>("initiator_bridge", clock, InitiatorBridgeConfig{kMaxBurstBytes});
    bus.bind(bridge.socket);
    add_link(bridge.bus());
  }
  /// Bit 0 is the line.
  void connect_irq(Output<InterruptLines>& line);
  /// For an sc_out<bool> or an sc_signal<bool>.
  template <typename Line>
  requires requires(InterruptBridge& bridge, Line& line) { bridge.bind(line); }
  void connect_irq(Line& line) {
    auto& bridge = make<InterruptBridge>("interrupt_bridge", clock);
    bridge.bind(line);
    connect_irq(bridge.interrupt);
  }
  /// `name` is as in Plugin::ports.
  void add_event_port(const std::string& name, Output<EventPacket>& events);
  /// `read` is called when the run ends. `path` is as in Plugin::figures.
  void add_figure(const std::string& path, std::function<Json()> read);
  /// Lets runs with the block be saved. `list` passes its state to the archive, to save it, or to restore it before
  /// cycle 0. `come_to_rest` is as in Instrument, for a block that may have transactions of its own under way.
  void keep(std::function<void(Archive&)> list, std::function<bool()> come_to_rest = {});

  void measure(Stats& stats) const;
  bool come_to_rest() const { return !come_to_rest_ || come_to_rest_(); }
  void serialize(Archive& archive) const;

  Simulation& simulation;
  Clock& clock;

 private:
  TargetBridgeConfig target_config();
  void map_link(TargetSocket& registers);
  void add_link(InitiatorSocket& bus);
  void check_all_is_wired() const;

  const Plugin& plugin_;
  /// The latest first, which is the order in which they go.
  std::deque<std::shared_ptr<void>> owned_;
  std::map<std::string, std::function<Json()>> figures_;
  std::function<void(Archive&)> list_state_;
  std::function<bool()> come_to_rest_;
};

/// The name in the topology of one of the plug-in's own event ports.
std::string port_name(const Plugin& plugin, const std::string& own);

}  // namespace vp
