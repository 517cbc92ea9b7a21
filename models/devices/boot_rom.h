#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/devices/peripheral.h"

namespace vp {

/// Holds `code` at `base`, and again at `fetch_base`. The rest reads as zero, and writes are ignored.
class BootRom final : public Peripheral {
 public:
  BootRom(const sc_core::sc_module_name& name, Clock& clock, Address base, Address fetch_base,
          std::span<const std::uint8_t> code);

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace vp
