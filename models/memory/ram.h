#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/memory/config.h"

namespace vp {

class Archive;

/// Bytes behind a link, without their timing. They start as zeros, and untouched pages cost nothing.
class Memory : public Block {
 public:
  ~Memory() override;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  static constexpr Address kPageBytes = 4096;

  TargetSocket& bus() { return port_.socket; }
  /// The addresses of the pages that were ever read or written. No cache has a line of any other.
  std::vector<Address> touched_pages() const;
  /// The pages that are not zero. Restore only into a memory that is.
  void serialize(Archive& archive);

 protected:
  Memory(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes);
  /// Accepts the request that waits, and moves its data at once.
  Payload& take_request(Channel channel);
  Address offset_of(const Payload& payload) const { return (payload.get_address() - base_) % size_; }

  SubordinatePort port_;

 private:
  /// Returns how many bytes lay inside the memory.
  unsigned transfer(Payload& payload);

  Address base_;
  std::size_t size_;
  std::uint8_t* bytes_;
  std::vector<bool> touched_;
};

/// DRAM or SRAM: a fixed latency, then a beat per cycle, in order.
class Ram final : public Memory {
 public:
  Ram(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, DramConfig timing);

  Cycle tick(Cycle now) override;

 private:
  DramConfig timing_;
  std::array<TimedFifo<Payload*, 16>, 2> responses_;
  Cycle write_beats_end_ = 0;
};

}  // namespace vp
