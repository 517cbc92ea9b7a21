#include "models/memory/llc_registers.h"

#include "models/memory/llc_directory.h"

namespace vp {
namespace {

constexpr Address kScratchpadWaysRegister = VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS;
constexpr Address kFlushRegister = VP_LLC_CONFIG_BASE + VP_LLC_FLUSH;
constexpr Address kMaskRegisters = VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK;
constexpr std::uint32_t kLlcVersion = 1;

}  // namespace

bool LlcRegisters::can_serve(const WordAccess& access) const {
  return !access.write || !flush_.busy() ||
         (access.address != kScratchpadWaysRegister && access.address != kFlushRegister);
}

std::uint32_t LlcRegisters::read(Address address) const {
  switch (address) {
    case kScratchpadWaysRegister:
      return flush_.next_scratchpad_ways();
    case kFlushRegister:
      return flush_.ways();
    case VP_LLC_CONFIG_BASE + VP_LLC_FLUSHED_WAYS:
      return flush_.flushed_ways();
    case VP_LLC_CONFIG_BASE + VP_LLC_NUM_WAYS:
      return config_.ways;
    case VP_LLC_CONFIG_BASE + VP_LLC_NUM_SETS:
      return config_.sets;
    case VP_LLC_CONFIG_BASE + VP_LLC_NUM_BLOCKS:
      return kLlcLineBytes / kBeatBytes;
    case VP_LLC_CONFIG_BASE + VP_LLC_VERSION:
      return kLlcVersion;
    case VP_LLC_CACHED_START:
      return cached_start_;
    case VP_LLC_CACHED_END:
      return cached_end_;
    case VP_LLC_SCRATCHPAD_START:
      return scratchpad_start_;
    default:  // Also the self-test: these tags have no faults.
      return address - kMaskRegisters < sizeof masks_ ? masks_[(address - kMaskRegisters) / sizeof masks_[0]] : 0;
  }
}

void LlcRegisters::write(const WordAccess& access) {
  const std::uint32_t value = access.merged(read(access.address));
  switch (access.address) {
    case kScratchpadWaysRegister:
      flush_.start(value & all_ways(), value & all_ways());
      break;
    case kFlushRegister:
      flush_.start(value & all_ways(), flush_.scratchpad_ways());
      break;
    case VP_LLC_CACHED_START:
      cached_start_ = value - value % kLlcLineBytes;
      break;
    case VP_LLC_CACHED_END:
      cached_end_ = value - value % kLlcLineBytes;
      break;
    case VP_LLC_SCRATCHPAD_START:
      scratchpad_start_ = value - value % VP_LLC_SCRATCHPAD_SIZE;
      break;
    default:
      if (const Address offset = access.address - kMaskRegisters; offset < sizeof masks_) {
        masks_[offset / sizeof masks_[0]] = value;
      }
  }
}

}  // namespace vp
