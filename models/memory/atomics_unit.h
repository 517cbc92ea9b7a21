#pragma once

#include <array>
#include <cstdint>

#include "models/bus/transaction.h"
#include "models/memory/axi_ids.h"

namespace vp {

/// The data side of AXI atomics and exclusive accesses. The crossbar calls it in the order in which memory sees them.
class AtomicsUnit {
 public:
  /// For a load-reserved.
  void reserve(const Payload& read);
  /// For every write that is about to be issued. False for a store-conditional that has lost its reservation.
  bool admit(Payload& write);

  /// An atomic is a read and then a write, which this unit makes.
  Payload& begin(Payload& atomic);
  Payload& modify(const Payload& read);
  /// Returns the atomic, which now holds the old value. After a read that failed, it comes in place of modify().
  Payload& end();

  bool busy() const { return atomic_ != nullptr; }
  bool made(const Payload& payload) const { return &payload == step_; }

 private:
  /// Per source, the address of the reserved 8-byte word.
  std::array<Address, kMaxSources> reservations_{};
  std::uint32_t reserved_sources_ = 0;
  Payload* atomic_ = nullptr;
  Payload* step_ = nullptr;
  PayloadPool pool_;
};

}  // namespace vp
