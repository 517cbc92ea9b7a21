#pragma once

#include <cstdint>

namespace vp {

/// For Apmu::edit_pe(), in place of an integer register's number.
inline constexpr unsigned kPeProgramCounter = 32;

enum class PeEdit : std::uint8_t {
  kDone,
  /// The PE is held, starts, traps, or is in the middle of a load or store.
  kBusy,
  /// It is the RTL.
  kUnsupported,
};

}  // namespace vp
