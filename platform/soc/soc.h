#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/core/tile.h"
#include "models/devices/boot_rom.h"
#include "models/devices/llc_counters.h"
#include "models/devices/mailbox.h"
#include "platform/soc/latency_split.h"
#include "platform/soc/link_result.h"
#include "platform/soc/soc_builder.h"
#include "platform/soc/traffic_tally.h"

namespace vp {

class Archive;

/// The whole SoC, wired as the board is. Call clock.elaborate() after binding anything of your own to it.
class Soc : public SocBuilder {
 public:
  /// A tile and what watches its link.
  struct Core {
    Core(Clock& clock, unsigned index, const SocConfig& config);
    std::unique_ptr<Tile> owned_tile;
    Tile& tile;
    Spu spu;
    TrafficTally tally;
  };

  Soc(const SocConfig& config, Hooks hooks, std::optional<Topology> parts = {});

  unsigned cores() const { return cores_.size(); }
  Core& core(unsigned index) { return *cores_.at(index); }
  const Core& core(unsigned index) const { return *cores_.at(index); }
  /// Before elaboration. Otherwise the ROM's range is unmapped.
  void add_boot_rom(std::span<const std::uint8_t> code);
  /// Debug transport from behind the L1s. Throws if the range is not mapped.
  void transfer(Channel channel, Address address, std::span<std::uint8_t> data);
  std::uint32_t peek32(Address address);
  void poke32(Address address, std::uint32_t value);
  /// At the end of a run.
  void report_links(LinkResult& result, std::vector<std::string>& warnings) const;

  /// Between cycles: each core that has started is frozen and has performed its stores, the LLC is not flushing, and
  /// the APMU can be saved.
  bool is_at_rest(std::span<const unsigned> started_harts);
  /// Saves a SoC that is at rest, and should not run on; or restores one into which nothing is loaded. The APMU and the
  /// EVUs are in a monitor_part().
  void serialize(Archive& archive);
  /// The name for a part that belongs to the firmware, and is left out of a restore with another.
  static std::string monitor_part(const std::string& name) { return "monitor: " + name; }

  Spu memory_spu;
  MemoryTally memory_tally;
  LatencySplit latency;

 private:
  void connect_core(unsigned index);
  void serialize_word(Archive& archive, Address address);
  void serialize_llc(Archive& archive);
  void write_caches_through();

  std::vector<std::unique_ptr<Core>> cores_;
  // Only programs written for the board use these. The three Rams are registers that keep what is written, to no
  // effect.
  Mailbox mailbox_;
  LlcCounters llc_counters_;
  Ram fll_;
  Ram pads_;
  Ram iopmp_;
  std::optional<BootRom> rom_;
};

}  // namespace vp
