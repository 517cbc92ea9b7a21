#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vp::linux {

struct LinuxConfig {
  /// Each is empty for our own.
  std::string kernel;
  std::string tree;
  std::string initramfs;
  std::string bootargs;
  std::uint32_t memory_bytes = 128 << 20;
  /// To install, besides those of the cores.
  std::vector<std::string> programs;
  std::vector<std::string> files;
  std::vector<std::string> components;

  bool replaces_a_part() const { return !(kernel + tree + initramfs + bootargs).empty(); }
};

}  // namespace vp::linux
