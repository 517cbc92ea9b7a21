#pragma once

#include <filesystem>
#include <string>

#include "platform/guest/image.h"

namespace vp {

/// Reads an executable for `processor`. Throws InputError, which calls the file `name`.
Image read_elf(const std::filesystem::path& file, const std::string& name, Processor processor);

}  // namespace vp
