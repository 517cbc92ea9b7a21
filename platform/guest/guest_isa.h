#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

// The instruction sets that a program for the cores can be built for. The cores themselves always have RV64GC.

namespace vp {

inline constexpr std::string_view kAutoIsa = "auto";
inline constexpr std::string_view kRv64Gc = "rv64gc";
inline constexpr std::string_view kRv64Imac = "rv64imac";
inline constexpr std::string_view kRv64Im = "rv64im";
inline constexpr std::array<std::string_view, 4> kGuestIsas = {kAutoIsa, kRv64Gc, kRv64Imac, kRv64Im};

/// Whether a user's -march or -mabi rules out the calling convention of kRv64Gc, which passes doubles in the FPU.
bool flags_avoid_fpu(const std::vector<std::string>& flags);

}  // namespace vp
