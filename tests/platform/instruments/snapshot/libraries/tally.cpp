// A plug-in that sums what is written to it, and can be saved unless its keys say otherwise.

#include <cstdint>

#include "models/devices/peripheral.h"
#include "platform/instruments/plugins/plugin.h"

namespace {

class Tally final : public vp::Peripheral {
 public:
  Tally(const sc_core::sc_module_name& name, vp::Clock& clock, vp::Address base) : Peripheral(name, clock, base, 8) {
    declare({{.name = "ADD", .offset = 0, .after_write = [this](unsigned, std::uint32_t value) { sum_ += value; }},
             {.name = "SUM", .offset = 4, .access = kReadOnly, .on_read = [this](unsigned) { return sum_; }}});
  }

  void serialize(vp::Archive& archive) override {
    Peripheral::serialize(archive);
    archive(sum_);
  }

 private:
  std::uint32_t sum_ = 0;
};

}  // namespace

VP_PLUGIN(vp::Plugin& plugin) {
  plugin.register_bytes = 8;
  plugin.keys = {{"keeps", vp::integers(0, 1), 1}, {"padding", vp::integers(0, 8), 0, "", /*is_timing=*/true}};
  plugin.build = [](vp::PluginSite& site) {
    auto& tally = site.make<Tally>("tally", site.clock, site.integer("address"));
    site.map(tally.bus());
    if (site.integer("keeps") == 0) return;
    site.keep([&tally, padding = site.integer("padding")](vp::Archive& archive) {
      tally.serialize(archive);
      for (std::int64_t word = 0; word < padding; ++word) archive.value(word);
    });
  };
}
