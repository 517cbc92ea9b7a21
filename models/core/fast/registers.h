#pragma once

#include <array>
#include <cstdint>

#include "models/isa/instruction.h"

namespace vp::cva6 {

/// Where a value is kept: a register's number, or one of the places below.
using Cell = std::uint8_t;
/// Takes what is written to x0.
inline constexpr Cell kSink = isa::kRegisters;
/// The first of one for each entry of the scoreboard, for instructions that are known never to commit.
inline constexpr Cell kSpare = kSink + 1;
inline constexpr unsigned kCells = kSpare + 8;

/// What an operation needs to know of an instruction.
struct Operands {
  std::int32_t imm = 0;
  Cell result = kSink;
  Cell a = 0;
  Cell b = 0;
  Cell c = 0;
};

/// The registers as issue sees them, with every result that is known. CVA6 has no renaming, so a register has one
/// writer in flight at most. That keeps the value that it replaces, and its commit then has nothing to do.
class Registers {
 public:
  std::uint64_t operator[](Cell cell) const { return values_[cell]; }
  void write(Cell cell, std::uint64_t value) {
    replaced_[cell] = values_[cell];
    values_[cell] = value;
  }
  /// For a writer that is flushed.
  void take_back(Cell cell) { values_[cell] = replaced_[cell]; }
  /// For a debugger: the value also outlasts a flush.
  void overwrite(Cell cell, std::uint64_t value) { values_.at(cell) = replaced_.at(cell) = value; }

 private:
  std::array<std::uint64_t, kCells> values_{};
  std::array<std::uint64_t, kCells> replaced_{};
};

}  // namespace vp::cva6
