#pragma once

#include <array>
#include <cstddef>

#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/memory/config.h"

namespace vp {

/// Bytes behind a link, without their timing. They start as zeros, and untouched pages cost nothing.
class Memory : public Block {
 public:
  ~Memory() override;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  TargetSocket& bus() { return port_.socket; }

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
