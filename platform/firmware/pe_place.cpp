#include "platform/firmware/pe_place.h"

#include <fmt/core.h>

#include "models/bus/ports.h"
#include "platform/guest/trap_text.h"

namespace vp {
namespace {

/// Only the PE knows where it put a component, so look for the code around `pc`.
std::optional<std::string> locate_installed(Apmu& apmu, Address pc, const Image& component) {
  const Address linked = component.find("__code_start")->address;
  const std::vector<std::uint8_t> code = component.bytes_at(linked, component.find("__code_end")->address - linked);
  std::vector<std::uint8_t> found(code.size());
  for (Address offset = pc % 4; offset < code.size(); offset += 4) {
    if (debug_transfer(apmu.bus().get_base_interface(), kRead, pc - offset, found) && found == code) {
      return component.locate(linked + offset);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string pe_place(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables) {
  for (const Image& component : loadables) {
    if (const std::optional<std::string> function = locate_installed(apmu, pc, component)) {
      return fmt::format("pc {:#x} ({} of {})", pc, *function, component.name);
    }
  }
  return place_text(pc, {&firmware});
}

}  // namespace vp
