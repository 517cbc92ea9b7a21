#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"

namespace vp {

/// A device that is a table of 32-bit registers. Gaps in the table read as zero and ignore writes. All words of a
/// transaction are served in one cycle, so a 64-bit access never sees or leaves half a value.
class Peripheral : public Block {
 public:
  TargetSocket& bus() { return port_.socket(); }
  Cycle tick(Cycle now) final;

 protected:
  /// `count` registers, `stride` bytes apart. Each callback is optional, and gets the register's index.
  struct Register {
    Address offset = 0;
    unsigned count = 1;
    Address stride = sizeof(std::uint32_t);
    std::function<std::uint32_t(unsigned)> read{};
    std::function<void(unsigned, const WordAccess&)> write{};
    /// Side effects, which debug transport skips.
    std::function<void(unsigned)> after_read{};
    std::function<void(unsigned, const WordAccess&)> after_write{};
  };

  Peripheral(const sc_core::sc_module_name& name, Clock& clock, Address base, Address size);
  void declare(const std::vector<Register>& registers);

  /// Takes inputs and drives outputs, after the cycle's bus accesses. Returns the next cycle in which an output changes
  /// by itself, or kNever.
  virtual Cycle update(Cycle now) = 0;

 private:
  enum class Origin { kBus, kDebug };
  std::uint32_t serve(const WordAccess& access, Origin origin);
  std::optional<std::uint32_t> serve_debug(const WordAccess& access);

  Address base_;
  Address size_;
  std::vector<Register> registers_;
  WordPort port_;
};

/// Interrupt lines that are sent only when a level changes.
class InterruptOutput : public Output<InterruptLines> {
 public:
  using Output::Output;

  InterruptLines levels() const { return levels_; }
  void drive(InterruptLines levels, Cycle now) {
    if (levels != levels_) send(levels, now);
    levels_ = levels;
  }

 private:
  InterruptLines levels_ = 0;
};

}  // namespace vp
