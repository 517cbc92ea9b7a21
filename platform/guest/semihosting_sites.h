#pragma once

#include <cstdint>

#include "platform/guest/image.h"

// A semihosting call is an ebreak between two marking shifts. It would trap, since the cores have no debug module.

namespace vp {

/// Stands for that ebreak. No compiler emits a fence without predecessors, and the core executes it as any other: it
/// waits for the buffered stores and empties the pipeline, in any mode and without touching memory.
inline constexpr std::uint32_t kSemihostingFence = 0x00F0000F;

bool uses_semihosting(const Image& image);
/// Puts kSemihostingFence into each call, followed by `mv a0, a0`, which shows the answer to traces and debuggers.
void replace_semihosting_calls(Image& image);

}  // namespace vp
