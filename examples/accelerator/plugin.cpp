#include "platform/instruments/plugins/plugin.h"

#include "accelerator.h"

VP_PLUGIN(vp::Plugin& plugin) {
  plugin.register_bytes = 16;
  plugin.has_interrupt = plugin.is_bus_master = plugin.has_spu = true;
  plugin.keys = {{"word_cycles", vp::integers(1, 1000), 2, "How long it computes for each word", /*is_timing=*/true}};
  plugin.figures = {{.path = "bytes_moved", .label = "Moved", .unit = "bytes", .worse = vp::Worse::kHigher}};
  plugin.build = [](vp::PluginSite& site) {
    auto& model = site.make<Accelerator>("model", site.clock.duration(site.integer("word_cycles")));
    site.map(model.target);
    site.add_manager(model.initiator);
    site.connect_irq(model.done);
    site.add_figure("bytes_moved", [&model] { return model.bytes_moved; });
    const auto list_state = [&model](vp::Archive& archive) {
      archive(model.registers, model.has_job, model.next_word);
      if (archive.restores()) model.resume();
    };
    site.keep(list_state, [&model] { return model.pause(); });
  };
}
