#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vp {

inline constexpr std::string_view kNoFirmware = "none";
/// Each but the first is a component in firmware/pe/.
inline constexpr std::array<std::string_view, 5> kBuiltInFirmware = {kNoFirmware, "token_bucket", "mempol", "memguard",
                                                                     "queue"};

struct RegulatorConfig {
  /// Cycles between polls.
  std::uint32_t period = 2000;
  /// A core may save up this many periods' budget.
  std::uint32_t window = 2;
  /// MemPol's global regulator, and its budget in percent of the peak; 0 for the sum of the running cores' shares.
  bool lend = true;
  std::uint32_t global_share = 0;
  /// What a share of 100% means: LLC read hits per cycle.
  double peak_hit_rate = 0.0344;
  /// Tokens per request.
  std::uint32_t weight_llc_read = 10000;
  std::uint32_t weight_llc_write = 0;
  std::uint32_t weight_mem_read = 6120;
  std::uint32_t weight_mem_write = 4400;
};

}  // namespace vp
