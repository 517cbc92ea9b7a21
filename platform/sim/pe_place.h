#pragma once

#include <span>
#include <string>

#include "models/monitor/apmu.h"
#include "platform/guest/image.h"

namespace vp {

/// Where the instruction at `pc` was linked, if it belongs to a copy of `component` that a core has installed.
std::optional<Address> linked_address(Apmu& apmu, Address pc, const Image& component);

/// Where an instruction of the PE comes from.
struct PeCode {
  const Image& image;
  /// As it was linked.
  Address address;
};

/// In the firmware, or in one of `loadables` that a core has copied into the ISPM.
PeCode find_pe_code(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables);
/// Its function and source line.
std::string pe_code_text(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables);
/// The PC, and then those.
std::string pe_place(Apmu& apmu, Address pc, const Image& firmware, std::span<const Image> loadables);

}  // namespace vp
