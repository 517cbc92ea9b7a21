#pragma once

#include "platform/guest/image.h"

namespace vp {

/// Turns the segments and the entry point, as an ELF file states them, into what is loaded where. A segment that
/// start-up code copies is followed by another, for the room that it takes at its run address.
void lay_out_segments(Image& image, Processor processor);

}  // namespace vp
