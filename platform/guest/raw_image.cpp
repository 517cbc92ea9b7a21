#include "platform/guest/raw_image.h"

#include <elf.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"

namespace vp {
namespace {

constexpr const char* kObjcopyHint = "make it with riscv64-unknown-elf-objcopy -O binary -j SECTION";

Image::Segment read_raw_segment(const std::string& file, Address address) {
  const auto fail = [&file](const std::string& cause, const std::string& hint) {
    throw InputError(cause, {.where = file, .hint = hint});
  };
  if (access(file.c_str(), R_OK) != 0)
    fail(fmt::format("cannot open the raw image: {}", std::strerror(errno)), "check the path");
  if (!std::filesystem::is_regular_file(file)) fail("the raw image is not a file", "check the path");
  if (const auto size = std::filesystem::file_size(file); size > VP_DSPM_MAX_SIZE)
    fail(fmt::format("the raw image has {} bytes, more than any scratchpad", size), kObjcopyHint);
  const std::string bytes = read_bytes(file);
  if (bytes.starts_with(ELFMAG)) fail("this is an ELF file, not a raw image", kObjcopyHint);
  Image::Segment segment{.address = address, .size = 0, .bytes = {bytes.begin(), bytes.end()}};
  // Whole words, as a loader for the board must store them.
  segment.size = (bytes.size() + 3) / 4 * 4;
  segment.bytes.resize(segment.size);
  return segment;
}

}  // namespace

bool is_raw_image(const std::string& file) { return lower_case(file).ends_with(".bin"); }

Image read_raw_firmware(const std::string& code, const std::string& data, Address data_offset, const ApmuConfig& apmu) {
  Image image;
  image.name = code;
  image.entry = VP_ISPM_BASE;
  image.segments.push_back(read_raw_segment(code, VP_ISPM_BASE));
  image.segments.front().executable = true;
  if (image.segments.front().size == 0)
    throw InputError("the raw image is an empty file", {.where = code, .hint = kObjcopyHint});
  if (data.empty()) return image;

  if (data_offset >= apmu.dspm_bytes) {
    throw InputError(fmt::format("pe.data_offset is {:#x}, beyond the DSPM's {} bytes", data_offset, apmu.dspm_bytes),
                     {.where = data, .hint = "give the offset from the DSPM's base, or raise apmu.dspm_bytes"});
  }
  // Firmware with no initialised data has an empty image.
  if (Image::Segment segment = read_raw_segment(data, apmu.dspm_base() + data_offset); segment.size != 0)
    image.segments.push_back(std::move(segment));
  return image;
}

}  // namespace vp
