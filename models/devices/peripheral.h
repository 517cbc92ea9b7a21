#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/registers/register_map.h"

namespace vp {

class Archive;

/// A device that is a table of registers, from which come decoding, reset values, debug transport and a log under the
/// device's name. Gaps in the table read as zero and ignore writes. All words of a transaction are served in one cycle,
/// so a 64-bit access never sees or leaves half a value.
class Peripheral : public Block {
 public:
  TargetSocket& bus() { return port_.socket(); }
  Cycle tick(Cycle now) final;
  /// Saves or restores the words that the table stores. A device with more state adds that. A restore is before cycle
  /// 0, whose update() drives the outputs, and calls no callback.
  virtual void serialize(Archive& archive);

 protected:
  using enum Register::Access;

  /// `base` is the address at which the bus sees offset 0.
  Peripheral(const sc_core::sc_module_name& name, Clock& clock, Address base, Address size);
  /// Gives the registers their reset values. Throws std::invalid_argument unless they are whole, aligned words.
  void declare(std::vector<Register> rows);
  /// For messages of the device's own.
  const Logger& logger() const { return registers_.logger(); }

  /// Takes inputs and drives outputs, after the cycle's bus accesses. Returns the next cycle in which an output changes
  /// by itself, or kNever.
  virtual Cycle update(Cycle /*now*/) { return kNever; }

 private:
  enum class Origin { kBus, kDebug };
  std::uint32_t serve(const WordAccess& access, Origin origin);
  std::optional<std::uint32_t> serve_debug(const WordAccess& access);

  Address base_;
  Address size_;
  RegisterMap registers_;
  /// For the rows that bring no storage.
  std::deque<std::vector<std::uint32_t>> storage_;
  /// Those of all rows.
  std::vector<std::span<std::uint32_t>> stored_words_;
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
