#pragma once

#include <filesystem>
#include <string>

#include "models/monitor/config.h"
#include "platform/guest/image.h"

namespace vp {

/// Reads an executable for `processor`. Throws InputError, which calls the file `name`.
Image read_elf(const std::filesystem::path& file, const std::string& name, Processor processor);

/// Its name ends in .bin.
bool is_raw_image(const std::string& file);

/// PE firmware as bytes: `code` for the ISPM's base, and `data`, unless that is empty, for `data_offset` in the DSPM.
/// Throws InputError.
Image read_raw_firmware(const std::string& code, const std::string& data, Address data_offset, const ApmuConfig& apmu);

}  // namespace vp
