#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace vp::gdb {

/// A shell command that starts GDB with the symbols of these ELF files, and connects it.
std::string connect_command(std::span<const std::filesystem::path> files, std::uint16_t port);

}  // namespace vp::gdb
