#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "platform/soc/soc.h"

namespace vp {

/// Physical memory as the cores' programs see it: with the dirty lines of every cache, and with the stores that have
/// committed and still wait in a store buffer.
class CoreMemory {
 public:
  explicit CoreMemory(Soc& soc) : soc_(soc) {}

  /// These are false if part of the range is not mapped.
  bool read(unsigned hart, Address address, std::span<std::uint8_t> bytes);
  /// For a debugger, inside a cycle.
  bool write(Address address, std::span<const std::uint8_t> bytes);
  /// For memory, between cycles. Loads see the bytes from the next cycle on, at both fidelities alike.
  bool write_between_cycles(Address address, std::span<const std::uint8_t> bytes);
  /// The physical address under `satp` and Sv39, whatever the page's permissions; none if it has no page.
  std::optional<Address> translate(unsigned hart, std::uint64_t satp, Address address);

  /// Older stores and lines in flight would undo a write, so it is repeated after each cycle until they have landed.
  bool is_settling() const { return !settling_.empty(); }
  void settle();

 private:
  struct Stores {
    /// How many of a hart's have been held against the lines that settle.
    std::uint64_t seen = 0;
    /// While it may undo a write: how many of its stores are older than that.
    std::optional<std::uint64_t> before_write;
  };

  struct SettlingLine {
    L1Line data{};
    /// A bit for each byte that is still to be written.
    std::uint32_t bytes = 0;
  };

  Tile& tile(unsigned hart) { return soc_.core(hart).tile; }
  /// A store that is newer than a write wins over it.
  void yield_to_new_stores();
  /// Calls `visit` with each address and byte, oldest first.
  template <typename Visit>
  void visit_waiting_bytes(unsigned hart, const Visit& visit);
  bool write_behind_caches(Address address, std::span<const std::uint8_t> bytes);
  void keep_writing(Address address, std::span<const std::uint8_t> bytes);
  void patch_data_caches(Address address, std::span<const std::uint8_t> bytes);

  Soc& soc_;
  std::array<Stores, VP_MAX_CORES> stores_;
  std::map<Address, SettlingLine> settling_;
};

/// Whether an address is memory in which a second read changes nothing.
bool is_plain_memory(Address physical);

}  // namespace vp
