#pragma once

#include <string>

#include "platform/guest/image.h"

namespace vp::linux {

/// A program that the user has linked. Throws InputError unless Linux can run it with no other file.
Image read_process(const std::string& file);

/// The image's ELF file, with the values that have been set in its segments. A `stripped` one has only what is loaded,
/// so the time to install it does not depend on the paths and lines of its debug information.
std::string process_file(const Image& image, bool stripped);

/// Of the code at an address, in that file. Only a writable segment may have moved.
struct CodeInFile {
  Address offset = 0;
  bool is_writable = false;
};
CodeInFile code_in_file(const Image& image, Address pc);

}  // namespace vp::linux
