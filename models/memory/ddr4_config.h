#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace vp {

/// One rank of 4 groups of 4 banks on a 64-bit channel. The defaults are DDR4-2400, 17-17-17, 8 Gb, x8, from DRAMsim3's
/// DDR4_8Gb_x8_2400.ini.
struct Ddr4Config {
  /// From an address's high bits to its low ones.
  static constexpr std::array<std::string_view, 3> kMaps = {"row_bank_column", "row_column_bank", "bank_row_column"};

  std::string map{kMaps.front()};
  /// In nanoseconds. The others are in cycles of it.
  double ck = 0.833;
  std::uint32_t cl = 17;
  std::uint32_t cwl = 12;
  std::uint32_t rcd = 17;
  std::uint32_t rp = 17;
  std::uint32_t ras = 39;
  std::uint32_t rtp = 9;
  std::uint32_t wr = 18;
  std::uint32_t ccd_s = 4;
  std::uint32_t ccd_l = 6;
  std::uint32_t rrd_s = 4;
  std::uint32_t rrd_l = 6;
  std::uint32_t wtr_s = 3;
  std::uint32_t wtr_l = 9;
  std::uint32_t faw = 26;
  std::uint32_t rfc = 420;
  std::uint32_t refi = 9360;
};

}  // namespace vp
