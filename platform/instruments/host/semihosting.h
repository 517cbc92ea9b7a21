#pragma once

#include <cstdint>

#include "models/bus/archive.h"
#include "platform/instruments/host/call.h"

namespace vp::host {

/// One hart's calls, as in Arm's "Semihosting for AArch32 and AArch64", 2.0, which RISC-V takes over.
class Semihosting {
 public:
  /// From a0 and a1; returns the new a0. May throw Unserved.
  std::uint64_t call(const Caller& caller, std::uint64_t operation, Address parameter);
  void serialize(Archive& archive, const Simulation& run);

 private:
  std::uint64_t perform(const Caller& caller, std::uint64_t operation, Address parameter);
  std::uint64_t ticks(const Simulation& run) const;

  int errno_ = 0;
  /// Those before the snapshot that the run started from.
  std::uint64_t earlier_ticks_ = 0;
};

}  // namespace vp::host
