#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "models/bus/cycle.h"

namespace vp {

/// A row of a register table: one register, or `count` like ones. A callback gets the index of a 32-bit word among
/// theirs, which for registers of 4 bytes is that of the register.
struct Register {
  /// A read-only and a write-only register may share an offset. Otherwise the first row that matches is taken.
  enum Access { kReadWrite, kReadOnly, kWriteOnly, kWrite1Clear };

  std::string name;
  Address offset = 0;
  unsigned count = 1;
  Address bytes = sizeof(std::uint32_t);
  /// From one to the next.
  Address stride = bytes;
  Access access = kReadWrite;
  /// For a register that is at its offset only while this holds.
  std::function<bool()> when{};

  // The rest is for a Peripheral.

  /// Of each word: its first value, and the bits that a write can change.
  std::uint32_t reset = 0;
  std::uint32_t mask = ~0U;
  /// The words, if the device wants them as members. Otherwise the table keeps them, except that a write-only
  /// register is then a strobe: the bytes that a write leaves out count as 0.
  std::uint32_t* storage = nullptr;
  /// Gives the word, in place of the stored one. It must change nothing.
  std::function<std::uint32_t(unsigned index)> on_read{};
  /// Is told the word once it is stored, unless the write has missed every byte of the mask.
  std::function<void(unsigned index, std::uint32_t value)> on_write{};
  /// Side effects, which debug transport skips.
  std::function<void(unsigned index)> after_read{};
  std::function<void(unsigned index, std::uint32_t value)> after_write{};

  bool permits(bool write) const { return access != (write ? kReadOnly : kWriteOnly); }
};

}  // namespace vp
