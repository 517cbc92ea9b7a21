#include "platform/instruments/linux/system.h"

#include <elf.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>

#include "common/cache_dir.h"
#include "common/data_dir.h"
#include "common/digest.h"
#include "common/file_descriptor.h"
#include "common/input_error.h"
#include "common/process.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "firmware/linux/layout.h"
#include "platform/guest/image_file.h"
#include "platform/instruments/linux/device_tree.h"
#include "platform/instruments/linux/linux_config.h"

#include <fcntl.h>

namespace vp::linux {
namespace {

namespace fs = std::filesystem;

fs::path build_system() {
  // The launcher of a checkout names what installs packages.
  if (const char* setup = std::getenv("VP_SETUP_PROGRAM");
      setup != nullptr && Process({setup, "--no-retry", "linux"}, {}, {-1, STDERR_FILENO, -1}).wait() != 0) {
    throw InputError("the packages that build Linux are not installed", {.hint = "see the messages above"});
  }
  const fs::path cache = cache_dir("linux");
  if (cache.empty()) throw InputError("there is no cache folder to build Linux in", {.hint = "set VP_CACHE_DIR"});
  const ScratchFolder scratch;
  const fs::path answer = scratch.path() / "folder";
  const FileDescriptor output(open(answer.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (Process({"bash", data_dir() / "firmware/linux/build.sh", cache}, {}, {-1, output.get(), -1}).wait() != 0)
    throw InputError("Linux is not built", {.hint = "see the messages above"});
  return trim(read_bytes(answer));
}

/// One of the user's own files, which has `room` in memory.
std::string read_part(const std::string& file, std::string_view key, Address room) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (!error && access(file.c_str(), R_OK) != 0) error.assign(errno, std::generic_category());
  if (error || size == 0) {
    throw InputError(fmt::format("cannot read the file of {}: {}", key, error ? error.message() : "it is empty"),
                     {.where = file, .hint = "check the path"});
  }
  if (size > room) {
    throw InputError(
        fmt::format("the file of {} has {} bytes, and there is room for {}", key, with_commas(size), with_commas(room)),
        {.where = file, .hint = "use a smaller one, or for an initramfs raise linux.memory_bytes"});
  }
  return read_bytes(file);
}

Image read_vmlinux(const fs::path& file, const std::string& name) {
  Image kernel = read_elf(file, name, Processor::kCore);
  // Its load addresses are offsets from its start, wherever that is put.
  const Address shift = VP_LINUX_KERNEL - std::ranges::min(kernel.segments, {}, &Image::Segment::address).address;
  for (Image::Segment& segment : kernel.segments) {
    segment.address += shift;
    segment.run_offset -= shift;
  }
  return kernel;
}

Image users_kernel(const std::string& file) {
  constexpr std::size_t kMagicOffset = 56;
  constexpr std::string_view kImageMagic = "RSC\x05";
  constexpr Address kLargestVmlinux = 2U << 30;
  const std::string bytes = read_part(file, "linux.kernel", kLargestVmlinux);
  const bool is_elf = bytes.starts_with(ELFMAG);
  Image kernel = is_elf ? read_vmlinux(file, file) : raw_image(file, VP_LINUX_KERNEL, bytes);
  const std::vector<std::uint8_t> magic = kernel.bytes_at(VP_LINUX_KERNEL + kMagicOffset, kImageMagic.size());
  if (!std::ranges::equal(magic, kImageMagic)) {
    throw InputError("this is no Linux kernel for RISC-V, or it is compressed",
                     {.where = file, .hint = "give vmlinux, which has the symbols, or arch/riscv/boot/Image"});
  }
  if (std::ranges::any_of(kernel.segments, [](const auto& segment) { return segment.end() > VP_LINUX_TREE_COPY; })) {
    throw InputError(
        "the kernel needs more than the 32 MiB that OpenSBI leaves it",
        {.where = file, .hint = "configure it with fewer drivers, or give its initramfs as linux.initramfs"});
  }
  return kernel;
}

/// Read once, since a sweep prepares many runs.
struct OurSystem {
  OurSystem() {
    const std::set<fs::path> files(fs::directory_iterator(folder / "bin"), {});
    for (const fs::path& file : files)
      programs.emplace_back(read_elf(file, file.filename(), Processor::kCore)).is_process = true;
  }

  const fs::path& folder = system_folder();
  Image opensbi = read_elf(folder / "start.elf", "OpenSBI", Processor::kCore);
  Image kernel = read_vmlinux(folder / "vmlinux", "Linux");
  std::string initramfs = read_bytes(folder / "initramfs.cpio");
  std::vector<Image> programs;
};

}  // namespace

const fs::path& system_folder() {
  static const fs::path kFolder = build_system();
  return kFolder;
}

Image raw_image(std::string name, Address address, std::string_view bytes) {
  Image image;
  image.name = std::move(name);
  image.segments.push_back({.address = address, .size = bytes.size(), .bytes = {bytes.begin(), bytes.end()}});
  return image;
}

std::vector<Image> system_images(const RunConfig& config) {
  const auto& own = config.part<LinuxConfig>();
  // The user's files first, so that a mistake in one does not wait for the build.
  const std::optional<Image> kernel = own.kernel.empty() ? std::nullopt : std::optional(users_kernel(own.kernel));
  const Address room = Address{VP_LINUX_OPENSBI} + own.memory_bytes - VP_LINUX_INITRAMFS;
  std::string initramfs = own.initramfs.empty() ? "" : read_part(own.initramfs, "linux.initramfs", room);
  if (!own.tree.empty()) read_part(own.tree, "linux.tree", VP_LINUX_KERNEL - VP_LINUX_TREE);

  static const OurSystem kOurs;
  if (own.initramfs.empty()) initramfs = kOurs.initramfs;
  std::vector<Image> images = {kOurs.opensbi, kernel ? *kernel : kOurs.kernel,
                               raw_image("the device tree", VP_LINUX_TREE, device_tree_blob(config, initramfs.size())),
                               raw_image("the initramfs", VP_LINUX_INITRAMFS, initramfs)};
  if (own.initramfs.empty()) images.insert(images.end(), kOurs.programs.begin(), kOurs.programs.end());
  return images;
}

}  // namespace vp::linux
