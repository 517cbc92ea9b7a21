#pragma once

#include <optional>
#include <span>

#include "models/devices/boot_rom.h"
#include "models/devices/llc_counters.h"
#include "models/devices/mailbox.h"
#include "platform/soc/soc_builder.h"

namespace vp {

/// The devices that only programs written for the board use.
class BoardDevices {
 public:
  /// `memory_link` is the one between the LLC and DRAM.
  BoardDevices(SocBuilder& soc, Tap& memory_link);

  /// Before elaboration. Otherwise the ROM's range is unmapped.
  void add_rom(std::span<const std::uint8_t> code);

 private:
  SocBuilder& soc_;
  Mailbox mailbox_;
  LlcCounters llc_counters_;
  /// Their registers keep what is written, and have no effect.
  Ram fll_;
  Ram pads_;
  Ram iopmp_;
  std::optional<BootRom> rom_;
};

}  // namespace vp
