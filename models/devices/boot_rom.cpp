#include "models/devices/boot_rom.h"

#include <cstring>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/regs.h"

namespace vp {

BootRom::BootRom(const sc_core::sc_module_name& name, Clock& clock, std::span<const std::uint8_t> code)
    : Peripheral(name, clock, VP_ROM_BASE, VP_ROM_SIZE), words_(VP_ROM_FETCH_SIZE / sizeof(std::uint32_t)) {
  check(code.size() <= VP_ROM_FETCH_SIZE, "the boot ROM's code is larger than what the cores can fetch of it");
  std::memcpy(words_.data(), code.data(), code.size());
  for (const Address offset : {0, VP_ROM_FETCH_BASE - VP_ROM_BASE}) {
    declare({{.offset = offset, .count = static_cast<unsigned>(words_.size()), .read = [this](unsigned word) {
                return words_[word];
              }}});
  }
}

}  // namespace vp
