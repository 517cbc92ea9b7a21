#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

struct Commit {
  Address pc = 0;
  /// As fetched: 16 bits if it is compressed.
  std::uint32_t instruction = 0;
  /// 0 user, 1 supervisor, 3 machine.
  std::uint8_t privilege = 0;
  /// 0 if no register was written.
  std::uint8_t rd = 0;
  std::uint64_t rd_value = 0;
  bool is_load = false;
  /// Virtual.
  Address load_address = 0;
};

/// A store at its commit, which may be long before it reaches a cache or the bus; or an atomic that stored its operand.
struct Store {
  Address pc = 0;
  /// Physical.
  Address address = 0;
  unsigned bytes = 0;
  std::uint64_t value = 0;
};

struct Trap {
  Address pc = 0;
  /// As in mcause.
  std::uint64_t cause = 0;
  std::uint64_t tval = 0;

  bool is_interrupt() const { return cause >> 63 != 0; }
};

/// Told what a core does, in program order. An instruction's commit comes before its store or trap return.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  virtual void on_commit(const Commit& /*commit*/, Cycle /*now*/) {}
  virtual void on_store(const Store& /*store*/, Cycle /*now*/) {}
  virtual void on_trap(const Trap& /*trap*/, Cycle /*now*/) {}
  virtual void on_trap_return(Cycle /*now*/) {}
  /// The core has stopped in `wfi`, or runs again.
  virtual void on_wait(bool /*waiting*/, Cycle /*now*/) {}
};

}  // namespace vp
