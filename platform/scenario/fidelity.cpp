#include "platform/scenario/fidelity.h"

#include <fmt/core.h>

#include "common/data_dir.h"
#include "platform/scenario/core_count.h"

namespace vp {
namespace {

constexpr ValueSpec kForms = {.type = Type::kChoice, .choices = kFidelities};

bool is_block_key(const Key& key) { return key.name.ends_with(".fidelity"); }
Fidelity& form_in(RunConfig& config, const Key& key) { return *std::get<Fidelity*>(key.field(config)); }

struct TileSize {
  const char* name;
  unsigned TileConfig::*member;
  ValueSpec domain;
  const char* description;
};

// The least capacity gives eight ways the two sets that a cache needs.
constexpr ValueSpec kCacheBytes = powers_of_two(256, 1 << 20);
constexpr std::array<TileSize, 5> kTileSizes = {{
    {"icache_bytes", &TileConfig::icache_bytes, kCacheBytes, "Capacity of the instruction cache"},
    {"icache_ways", &TileConfig::icache_ways, powers_of_two(1, 8), "Its ways"},
    {"dcache_bytes", &TileConfig::dcache_bytes, kCacheBytes, "Capacity of the data cache"},
    {"dcache_ways", &TileConfig::dcache_ways, powers_of_two(1, 8), "Its ways"},
    {"tlb_entries", &TileConfig::tlb_entries, powers_of_two(2, 64), "Entries of each of the two TLBs"},
}};

std::string size_key(unsigned core, const TileSize& size) { return fmt::format("core{}.{}", core, size.name); }

}  // namespace

std::vector<Key> fidelity_keys() {
  std::vector<Key> keys = {{std::string(kFidelityKey), kForms, [](RunConfig& c) { return &c.fidelity; },
                            "The form of each block whose own key is not set"}};
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    keys.push_back({fmt::format("core{}.fidelity", core), kForms,
                    [core](RunConfig& c) { return &c.soc.tiles.at(core).fidelity; },
                    "The core, with its L1 caches and its EVU"});
    for (const TileSize& size : kTileSizes) {
      keys.push_back({size_key(core, size), size.domain,
                      [core, &size](RunConfig& c) { return &(c.soc.tiles.at(core).*size.member); }, size.description});
    }
  }
  keys.push_back({"apmu.fidelity", kForms, [](RunConfig& c) { return &c.soc.apmu.fidelity; }, "The APMU, with its PE"});
  keys.push_back({"spu.fidelity", kForms, [](RunConfig& c) { return &c.soc.spu_fidelity; }, "All SPUs"});
  keys.push_back({"llc.fidelity", kForms, [](RunConfig& c) { return &c.soc.llc.fidelity; }, "The LLC"});
  return keys;
}

bool chooses_fidelity(const Key& key) { return key.name == kFidelityKey || is_block_key(key); }

Setting fidelity_option(Fidelity fidelity, std::string_view text) {
  return {find_key(kFidelityKey), std::string(to_string(fidelity)), {.option = fmt::format("--fidelity {}", text)}};
}

void set_every_block(RunConfig& config, Fidelity fidelity) {
  for (const Key& key : all_keys()) {
    if (chooses_fidelity(key)) form_in(config, key) = fidelity;
  }
}

std::vector<std::string> blocks_of(RunConfig config, Fidelity fidelity) {
  std::vector<std::string> blocks;
  for (const Key& key : fidelity_keys()) {
    if (is_key_of_absent_core(key.name, config)) continue;
    if (is_block_key(key) && form_in(config, key) == fidelity) blocks.push_back(key.name.substr(0, key.name.find('.')));
  }
  return blocks;
}

std::string_view fidelity_of(const RunConfig& config) {
  if (blocks_of(config, Fidelity::kFast).empty()) return to_string(Fidelity::kRtl);
  return blocks_of(config, Fidelity::kRtl).empty() ? to_string(Fidelity::kFast) : kMixedFidelity;
}

void check_tile_size(const Setting& setting, const std::string& run, const RunConfig& config) {
  for (unsigned core = 0; core < VP_MAX_CORES; ++core) {
    const TileConfig& tile = config.soc.tiles.at(core);
    for (const TileSize& size : kTileSizes) {
      const unsigned of_rtl = TileConfig().*size.member;
      if (tile.fidelity != Fidelity::kRtl || tile.*size.member == of_rtl || setting.key->name != size_key(core, size))
        continue;
      setting.origin.fail(fmt::format("{} can be {} only in the C++ model, but core{} is RTL in run '{}'",
                                      setting.key->name, tile.*size.member, core, run),
                          fmt::format("add --set core{}.fidelity=fast, or use --fidelity fast", core),
                          {fmt::format("the RTL is built with {}", of_rtl)});
    }
  }
}

void refuse_rtl(const Setting& setting) {
  if (!chooses_fidelity(*setting.key) || setting.value != Value(std::string(to_string(Fidelity::kRtl)))) return;
  setting.origin.fail("this build has no RTL, because set-up could not fetch Verilator and the cores' sources",
                      how_to_add_rtl() + ", or use --fidelity fast");
}

}  // namespace vp
