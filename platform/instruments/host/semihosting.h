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
  void serialize(Archive& archive) { archive(errno_); }

 private:
  std::uint64_t perform(const Caller& caller, std::uint64_t operation, Address parameter);

  int errno_ = 0;
};

}  // namespace vp::host
