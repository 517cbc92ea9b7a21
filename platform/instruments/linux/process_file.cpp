#include "platform/instruments/linux/process_file.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "common/digest.h"
#include "common/input_error.h"
#include "models/bus/check.h"
#include "platform/guest/compiler.h"
#include "platform/guest/image_file.h"
#include "platform/guest/symbols.h"

namespace vp::linux {
namespace {

/// Zeros where the file is too short.
template <typename Part>
Part part_at(const std::string& file, std::size_t offset) {
  Part part{};
  if (offset < file.size()) file.copy(reinterpret_cast<char*>(&part), sizeof part, offset);
  return part;
}

/// By their offsets in the file.
std::map<std::size_t, Elf64_Phdr> program_headers(const std::string& file) {
  const auto header = part_at<Elf64_Ehdr>(file, 0);
  std::map<std::size_t, Elf64_Phdr> headers;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const std::size_t offset = header.e_phoff + index * header.e_phentsize;
    headers[offset] = part_at<Elf64_Phdr>(file, offset);
  }
  return headers;
}

std::string loaded_part(std::string file) {
  std::size_t end = 0;
  for (const auto& [offset, header] : program_headers(file)) {
    if (header.p_type == PT_LOAD) end = std::max(end, header.p_offset + header.p_filesz);
  }
  auto header = part_at<Elf64_Ehdr>(file, 0);
  header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  std::memcpy(file.data(), &header, sizeof header);
  file.resize(end);
  return file;
}

}  // namespace

Image read_process(const std::string& file) {
  const auto refuse = [&file](const char* cause) {
    throw InputError(
        cause, {.where = file, .hint = fmt::format("link it with {} -static, or give its source", kLinuxCompiler)});
  };
  if (const std::string bytes = std::filesystem::is_regular_file(file) ? read_bytes(file) : "";
      bytes.starts_with(ELFMAG)) {
    const auto header = part_at<Elf64_Ehdr>(bytes, 0);
    if (header.e_machine != EM_RISCV || header.e_ident[EI_CLASS] != ELFCLASS64)
      refuse("the program is not for 64-bit RISC-V");
    const auto names_a_loader = [](const auto& entry) { return entry.second.p_type == PT_INTERP; };
    if (header.e_type != ET_EXEC || std::ranges::any_of(program_headers(bytes), names_a_loader))
      refuse("the program is not linked statically, and the guest has no shared libraries");
  }
  Image image = read_elf(file, file, Processor::kCore);
  if (image.find(symbols::kToHost)) refuse("the program is for bare metal, since it has the symbol 'tohost'");
  return image;
}

std::string process_file(const Image& image, bool stripped) {
  std::string file = stripped ? loaded_part(*image.elf) : *image.elf;
  for (auto [offset, header] : program_headers(file)) {
    for (const Image::Segment& segment : image.segments) {
      // An image leaves out the file's own headers.
      const Address skipped = segment.address - header.p_vaddr;
      if (header.p_type != PT_LOAD || skipped >= header.p_memsz) continue;
      if (skipped + segment.bytes.size() > header.p_filesz) {
        // A value was set in .bss, so the segment moves to the file's end, where it can grow.
        const std::size_t moved = (file.size() / header.p_align + 1) * header.p_align + header.p_vaddr % header.p_align;
        header.p_filesz = skipped + segment.bytes.size();
        file.resize(moved + header.p_filesz);
        std::copy_n(&file[header.p_offset], skipped, &file[moved]);
        header.p_offset = moved;
        std::memcpy(&file[offset], &header, sizeof header);
      }
      std::ranges::copy(segment.bytes, &file[header.p_offset + skipped]);
    }
  }
  return file;
}

CodeInFile code_in_file(const Image& image, Address pc) {
  const auto headers = program_headers(*image.elf);
  const auto found = std::ranges::find_if(headers, [pc](const auto& entry) {
    return entry.second.p_type == PT_LOAD && pc - entry.second.p_vaddr < entry.second.p_filesz;
  });
  check(found != headers.end(), "a function is not in its program's file");
  const Elf64_Phdr& header = found->second;
  return {header.p_offset + (pc - header.p_vaddr), (header.p_flags & PF_W) != 0};
}

}  // namespace vp::linux
