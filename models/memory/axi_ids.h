#pragma once

#include <cstdint>

// How AXI IDs change on the way to memory, as on the board:
//   at a core                  4 bits
//   after the coherence unit   {core, the core's 4 bits}
//   after the crossbar         {source, 2-bit slot}; the sources are the cores, the PE, and then any other managers

namespace vp {

inline constexpr unsigned kCoreIdBits = 4;
inline constexpr unsigned kSlotBits = 2;
/// As many as an event packet can tell apart.
inline constexpr unsigned kMaxSources = 16;

inline unsigned source_of(std::uint16_t id_after_crossbar) { return id_after_crossbar >> kSlotBits; }

}  // namespace vp
