#include "models/memory/llc_registers.h"

#include "models/memory/llc_directory.h"

namespace vp {

std::uint32_t LlcRegisters::access(const WordAccess& access) {
  const Address offset = access.address - VP_LLC_CONFIG_BASE;
  if (offset - VP_LLC_WAY_MASK < sizeof masks_) {
    std::uint32_t& masks = masks_[(offset - VP_LLC_WAY_MASK) / sizeof(std::uint32_t)];
    if (access.write) masks = access.merged(masks);
    return masks;
  }
  switch (offset) {
    case VP_LLC_NUM_WAYS:
      return config_.ways;
    case VP_LLC_NUM_SETS:
      return config_.sets;
    case VP_LLC_NUM_BLOCKS:
      return kLlcLineBytes / kBeatBytes;
    default:
      return 0;
  }
}

}  // namespace vp
