#pragma once

#include "models/monitor/config.h"
#include "platform/guest/image.h"

// Where images lie in the SoC's memories.

namespace vp {

/// Turns the segments and the entry point, as an ELF file states them, into what is loaded where. A segment that
/// start-up code copies is followed by another, for the room that it takes at its run address.
void lay_out_segments(Image& image, Processor processor);

// Whether images fit. Each check throws InputError.
void check_core_image(const Image& image, const ApmuConfig& apmu);
void check_pe_image(const Image& image, const ApmuConfig& apmu);
void check_apart(const Image& one, const Image& other);

bool overlaps(const Image& image, Address base, Address bytes);

}  // namespace vp
