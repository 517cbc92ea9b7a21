#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/soc/topology.h"

// What a counter's Event Sel and Event Info mean.

namespace vp {

/// A kind of packet that a wired port can carry.
struct PacketKind {
  const EventPort& port;
  unsigned source = 0;
  unsigned event = 0;
};

std::vector<PacketKind> selected_packets(std::uint32_t event_sel, const Topology& topology);
/// None for a word that can match, and for 0, which is how a counter is turned off.
std::optional<std::string> why_never_matches(std::uint32_t event_sel, const Topology& topology);

/// "read_request on spu0", "slot 2 on evu0", "write_request on memory from core3" or "nothing".
std::string event_sel_text(std::uint32_t event_sel, const Topology& topology);
/// "count", "add bits 15:0" or "count_in 2..5 bits 7:4, interrupt".
std::string event_info_text(std::uint32_t event_info);
/// "dcache_miss", or "none".
std::string evu_event_name(unsigned code);

}  // namespace vp
