#pragma once

#include "models/monitor/config.h"
#include "platform/guest/image.h"

// Whether images fit the SoC's memories. Each check throws InputError.

namespace vp {

void check_core_image(const Image& image, const ApmuConfig& apmu);
void check_pe_image(const Image& image, const ApmuConfig& apmu);
void check_apart(const Image& one, const Image& other);

bool overlaps(const Image& image, Address base, Address bytes);

}  // namespace vp
