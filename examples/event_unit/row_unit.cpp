#include "Vrow_unit.h"  // Before SystemC, which Verilator 5.006 would expect in the global namespace.
#include "platform/instruments/plugins/plugin.h"

/// Drives the design's pins from the link in front of DRAM, and sends its outputs as packets.
struct RowUnit : vp::Block, vp::LinkObserver {
  RowUnit(const sc_core::sc_module_name& name, vp::Clock& clock) : Block(name, clock) {
    design.rst_ni = 0;
    edge();
    design.rst_ni = 1;
  }

  // What is sent in one cycle is on the pins in the next.
  void on_phase(const vp::Payload& payload, tlm::tlm_phase_enum phase, vp::Cycle sent) override {
    if (phase == tlm::BEGIN_REQ) rows[vp::channel_of(payload)].deliver(payload.get_address() >> 11 & 0x1FFFF, sent + 1);
  }

  // The design keeps its state while nothing is valid, so it sleeps until the next request.
  vp::Cycle tick(vp::Cycle now) override {
    design.valid_i = 0;
    for (const vp::Channel channel : vp::kChannels) {
      design.valid_i |= rows[channel].ready(now) << channel;
      design.row_i[channel] = rows[channel].take(now).value_or(0);
    }
    edge();
    for (const vp::Channel channel : vp::kChannels)
      parallel[channel].send({.id = design.parallel_id_o[channel], .info = design.parallel_info_o[channel]}, now);
    multi_hot.send({.id = design.multi_hot_id_o}, now);
    return vp::kNever;
  }

  // The design's state is each channel's last row. A restore shows it those rows again, and sends no events for them.
  void serialize(vp::Archive& archive) {
    for (const vp::Channel channel : vp::kChannels)
      design.row_i[channel] = archive.value(design.parallel_info_o[channel]);
    if (!archive.restores()) return;
    design.valid_i = 0b11;
    edge();
  }

  void edge() {
    for (const int level : {0, 1}) {
      design.clk_i = level;
      design.eval();
    }
  }

  VerilatedContext context;
  Vrow_unit design{&context};
  std::array<vp::Input<std::uint32_t>, 2> rows{vp::Input<std::uint32_t>(*this), vp::Input<std::uint32_t>(*this)};
  std::array<vp::Output<vp::EventPacket>, 2> parallel;
  vp::Output<vp::EventPacket> multi_hot;
};

VP_PLUGIN(vp::Plugin& plugin) {
  plugin.ports = {{.name = "",
                   .kind = vp::EventPort::Kind::kMultiHot,
                   .events = {{"read_hit", 1}, {"read_miss", 2}, {"write_hit", 4}, {"write_miss", 8}}},
                  {.name = "read", .events = {{"hit", 1}, {"miss", 2}}},
                  {.name = "write", .events = {{"hit", 1}, {"miss", 2}}}};
  plugin.build = [](vp::PluginSite& site) {
    auto& unit = site.make<RowUnit>("unit", site.clock);
    site.simulation.soc.memory_spu.link.add_observer(unit);
    site.add_event_port("", unit.multi_hot);
    site.add_event_port("read", unit.parallel[vp::kRead]);
    site.add_event_port("write", unit.parallel[vp::kWrite]);
    site.keep([&unit](vp::Archive& archive) { unit.serialize(archive); });
  };
}
