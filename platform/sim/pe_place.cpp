#include "platform/sim/pe_place.h"

#include <fmt/core.h>

#include "models/bus/ports.h"
#include "models/monitor/errata.h"
#include "platform/guest/trap_text.h"

namespace vp {

// Only the PE knows where it put a component, so look for the code around `pc`.
std::optional<Address> linked_address(Apmu& apmu, Address pc, const Image& component) {
  const Address linked = component.find("__code_start")->address;
  const std::vector<std::uint8_t> code = component.bytes_at(linked, component.find("__code_end")->address - linked);
  std::vector<std::uint8_t> found(code.size());
  const Address stored = pc + Errata(apmu.config().errata).fetch_offset();
  for (Address offset = pc % 4; offset < code.size(); offset += 4) {
    if (debug_transfer(apmu.bus().get_base_interface(), kRead, stored - offset, found) && found == code) {
      return linked + offset;
    }
  }
  return std::nullopt;
}

PeCode find_pe_code(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables) {
  for (const Image& component : loadables) {
    if (const std::optional<Address> linked = linked_address(apmu, pc, component)) return {component, *linked};
  }
  return {firmware, pc};
}

std::string pe_code_text(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables) {
  const auto [image, address] = find_pe_code(apmu, pc, firmware, loadables);
  return code_text(address, {&image, 1}) + (&image != &firmware ? " of " + image.name : "");
}

std::string pe_place(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables) {
  return fmt::format("pc {:#x} ({})", pc, pe_code_text(apmu, pc, firmware, loadables));
}

}  // namespace vp
