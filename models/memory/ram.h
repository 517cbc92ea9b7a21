#pragma once

#include <array>
#include <cstddef>

#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/memory/config.h"

namespace vp {

/// DRAM or SRAM: a fixed latency, then a beat per cycle, in order. It starts as zeros, and untouched pages cost
/// nothing.
class Ram final : public Block {
 public:
  Ram(const sc_core::sc_module_name& name, Clock& clock, Address base, std::size_t bytes, const DramConfig& timing);
  ~Ram() override;
  Ram(const Ram&) = delete;
  Ram& operator=(const Ram&) = delete;

  TargetSocket& bus() { return port_.socket; }
  Cycle tick(Cycle now) override;

 private:
  /// Returns how many bytes lay inside the memory.
  unsigned transfer(Payload& payload);

  Address base_;
  std::size_t size_;
  DramConfig timing_;
  std::uint8_t* bytes_;
  SubordinatePort port_;
  std::array<TimedFifo<Payload*, 16>, 2> responses_;
  Cycle write_beats_end_ = 0;
};

}  // namespace vp
