#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/devices/peripheral.h"

namespace vp {

/// Holds `code` at the ROM's base, and again at VP_ROM_FETCH_BASE. The rest reads as zero, and writes are ignored.
class BootRom final : public Peripheral {
 public:
  BootRom(const sc_core::sc_module_name& name, Clock& clock, std::span<const std::uint8_t> code);

 private:
  Cycle update(Cycle /*now*/) override { return kNever; }

  std::vector<std::uint32_t> words_;
};

}  // namespace vp
