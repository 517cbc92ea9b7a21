#pragma once

#include <cstdint>

namespace vp::linux {

/// What a core runs under Linux: a thread of a process, or one of the kernel's own. Without Linux it never changes.
struct Task {
  static constexpr std::uint32_t kUnknownProgram = UINT32_MAX;

  /// Tasks that exist together differ in this. One that has ended leaves it to another.
  std::uint32_t slot = 0;
  /// Unique. A task gets a new one when it first enters user mode, and with each exec.
  std::uint32_t life = 0;
  /// An index of the plan's images.
  std::uint32_t program = kUnknownProgram;

  bool operator==(const Task&) const = default;
};

}  // namespace vp::linux
