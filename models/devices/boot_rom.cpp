#include "models/devices/boot_rom.h"

#include <cstring>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/regs.h"

namespace vp {

BootRom::BootRom(const sc_core::sc_module_name& name, Clock& clock, Address base, Address fetch_base,
                 std::span<const std::uint8_t> code)
    : Peripheral(name, clock, base, VP_ROM_SIZE), words_(VP_ROM_FETCH_SIZE / sizeof(std::uint32_t)) {
  check(code.size() <= VP_ROM_FETCH_SIZE, "the boot ROM's code is larger than what the cores can fetch of it");
  for (const Address offset : {Address{0}, fetch_base - base}) {
    declare({{.name = "CODE",
              .offset = offset,
              .bytes = VP_ROM_FETCH_SIZE,
              .access = kReadOnly,
              .storage = words_.data()}});
  }
  std::memcpy(words_.data(), code.data(), code.size());
}

}  // namespace vp
