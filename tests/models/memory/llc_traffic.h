#pragma once

#include <array>
#include <map>
#include <random>
#include <unordered_map>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/ports.h"

namespace vp::test {

/// Random bursts on a few sets of the LLC, whose data it checks against a reference memory. Accesses that are under way
/// together may share a line, but no byte that one of them writes.
class LlcTraffic final : public Block {
 public:
  static constexpr Address kWayBytes = 64 << 10;
  /// The cached window may start anywhere up to here. Moving it flushes nothing, so no reference holds below.
  static constexpr Address kCheckedStart = VP_DRAM_BASE + 2 * kWayBytes;
  /// In the middle of the lines that are used, so that some bursts cross it.
  static constexpr Address kCachedEnd = VP_DRAM_BASE + 22 * kWayBytes + 128;

  /// A response is kept waiting for up to `slowness` cycles.
  LlcTraffic(const sc_core::sc_module_name& name, Clock& clock, unsigned seed, unsigned slowness)
      : Block(name, clock), random_(seed), slowness_(slowness) {}

  /// Sends `bursts` more, all to `lines` lines of DRAM if that is not 0.
  void add(unsigned bursts, unsigned lines);
  bool has_sent_all() const { return to_send_ == 0; }
  bool done() const { return to_send_ == 0 && in_flight_.empty(); }
  /// Reads, or else writes, some bytes through debug transport.
  void debug_access(Channel channel);

  Cycle tick(Cycle now) override;

  ManagerPort port{"port", *this};

 private:
  struct Burst {
    Channel channel;
    Address address;
    unsigned bytes;
  };

  Burst draw(Channel channel);
  bool conflicts(const Burst& burst) const;
  void write_reference(Address address, std::span<std::uint8_t> data);
  void expect_reference(Address address, std::span<const std::uint8_t> data);

  std::mt19937 random_;
  unsigned slowness_;
  unsigned to_send_ = 0;
  unsigned lines_ = 0;
  PayloadPool pool_;
  std::map<const Payload*, Burst> in_flight_;
  std::unordered_map<Address, std::uint8_t> reference_;
  std::array<Cycle, 2> sends_from_{};
  std::array<Cycle, 2> takes_from_{};
};

}  // namespace vp::test
