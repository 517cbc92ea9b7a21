#include "platform/guest/image_file.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "common/digest.h"
#include "common/file_descriptor.h"
#include "common/input_error.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/regs.h"
#include "platform/guest/compiler.h"
#include "platform/guest/function_names.h"
#include "platform/guest/placement.h"

namespace vp {
namespace {

std::string machine_name(unsigned machine) {
  const std::map<unsigned, std::string> names = {
      {EM_X86_64, "x86-64"}, {EM_386, "x86"}, {EM_AARCH64, "AArch64"}, {EM_ARM, "Arm"}};
  return names.contains(machine) ? names.at(machine) : fmt::format("ELF machine {}", machine);
}

class ElfReader {
 public:
  ElfReader(const std::filesystem::path& file, const std::string& name, Processor processor)
      : processor_(processor), file_(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    image_.name = name;
    if (file_.get() < 0) fail(fmt::format("cannot open the program: {}", std::strerror(errno)), "check the path");
    if (!std::filesystem::is_regular_file(file)) fail("the program is not a file", "name an ELF or a .c file");
    size_ = std::filesystem::file_size(file);

    std::array<char, SELFMAG> magic{};
    if (pread(file_.get(), magic.data(), SELFMAG, 0) != SELFMAG || std::memcmp(magic.data(), ELFMAG, SELFMAG) != 0) {
      fail(size_ == 0 ? "the program is an empty file" : "the program is not an ELF file",
           "name a linked executable, or source that ends in .c, .cpp or .S");
    }
    elf_version(EV_CURRENT);
    elf_.reset(elf_begin(file_.get(), ELF_C_READ, nullptr));
    if (!elf_ || gelf_getehdr(elf_.get(), &header_) == nullptr) fail_truncated("its header");
  }

  Image read() && {
    check_header();
    image_.entry = header_.e_entry;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
      if (gelf_getshdr(section, &sections_.emplace_back()) == nullptr) fail_truncated("its section table");
    }
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      if (sections_[index].sh_type == SHT_SYMTAB) read_symbols(index);
      const char* name = elf_strptr(elf_.get(), header_.e_shstrndx, sections_[index].sh_name);
      if (name != nullptr && std::strcmp(name, ".vp_meta") == 0) read_meta(sections_[index]);
    }
    for (int index = 0; index < header_.e_phnum; ++index) read_segment(index);
    if (image_.segments.empty()) fail("the ELF file has nothing to load", "check the linker script");
    lay_out_segments(image_, processor_);
    return std::move(image_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause, const std::string& hint) const {
    throw InputError(cause, {.where = image_.name, .hint = hint});
  }

  [[noreturn]] void fail_truncated(const std::string& part) const {
    fail(fmt::format("the ELF file is truncated or damaged: {} is not within its {} bytes", part, size_),
         "copy or build it again");
  }

  void require_bytes(std::uint64_t offset, std::uint64_t bytes, const std::string& part) const {
    if (bytes != 0 && (offset > size_ || bytes > size_ - offset)) fail_truncated(part);
  }

  void check_header() const {
    const bool for_core = processor_ == Processor::kCore;
    const bool is_64_bit = header_.e_ident[EI_CLASS] == ELFCLASS64;
    if (header_.e_machine != EM_RISCV || is_64_bit != for_core || header_.e_ident[EI_DATA] != ELFDATA2LSB) {
      std::string found = is_64_bit ? "64-bit RISC-V" : "32-bit RISC-V";
      if (header_.e_ident[EI_DATA] != ELFDATA2LSB) found = "big-endian " + found;
      if (header_.e_machine != EM_RISCV) found = machine_name(header_.e_machine);
      fail(fmt::format("wrong architecture: the ELF file is for {}, but {}", found,
                       for_core ? "the cores are 64-bit RISC-V (RV64GC)" : "the PE is 32-bit RISC-V (RV32IMC)"),
           fmt::format("build it with {}", compiler_command(processor_)));
    }
    if (header_.e_type != ET_EXEC) {
      fail("the ELF file is an object file or a shared library, not a linked executable",
           fmt::format("link it statically with {}", compiler_command(processor_)));
    }
    require_bytes(header_.e_phoff, std::uint64_t{header_.e_phnum} * header_.e_phentsize, "its segment table");
    require_bytes(header_.e_shoff, std::uint64_t{header_.e_shnum} * header_.e_shentsize, "its section table");
  }

  /// Linkers often put the file's own headers at the start of the first segment, below the program's addresses.
  Address header_bytes(const GElf_Phdr& segment) const {
    if (segment.p_offset != 0 || sections_.empty()) return 0;
    Address skip = segment.p_memsz;
    for (const GElf_Shdr& section : sections_) {
      if ((section.sh_flags & SHF_ALLOC) != 0 && section.sh_size != 0 && section.sh_type != SHT_NOTE) {
        skip = std::min(skip, section.sh_addr - segment.p_vaddr);
      }
    }
    return skip;
  }

  static bool is_code(const GElf_Shdr& section) { return (section.sh_flags & SHF_EXECINSTR) != 0; }

  std::vector<GElf_Shdr> sections_in(const Image::Segment& segment) const {
    std::vector<GElf_Shdr> found;
    std::ranges::copy_if(sections_, std::back_inserter(found), [&](const GElf_Shdr& section) {
      return (section.sh_flags & SHF_ALLOC) != 0 && section.sh_size != 0 && segment.runs_at(section.sh_addr);
    });
    std::ranges::sort(found, {}, &GElf_Shdr::sh_addr);
    return found;
  }

  /// The scratchpads are so close that a linker may join them in one segment.
  std::optional<Image::Segment> split_off_dspm(Image::Segment& segment) const {
    const std::vector<GElf_Shdr> sections = sections_in(segment);
    Address code_end = 0;
    for (auto data = sections.begin(); data != sections.end() && segment.run_address() < VP_DSPM_BASE;
         code_end = std::max(code_end, data->sh_addr + data->sh_size), ++data) {
      if (code_end == 0 || data->sh_addr < std::max<Address>(VP_DSPM_BASE, code_end) ||
          std::any_of(data, sections.end(), is_code))
        continue;
      // Constants that follow the code are in a larger ISPM.
      if (data->sh_addr != VP_DSPM_BASE && data->sh_addr - code_end < std::max<Address>(data->sh_addralign, 1))
        continue;
      const Address offset = data->sh_addr - segment.run_address();
      Image::Segment rest{segment.address + offset, segment.size - offset, {}, false, segment.run_offset};
      if (offset < segment.bytes.size()) rest.bytes.assign(segment.bytes.begin() + offset, segment.bytes.end());
      segment.size = code_end - segment.run_address();
      segment.bytes.resize(std::min<Address>(segment.bytes.size(), segment.size));
      return rest;
    }
    return std::nullopt;
  }

  void read_segment(int index) {
    GElf_Phdr segment;
    if (gelf_getphdr(elf_.get(), index, &segment) == nullptr) fail_truncated("its segment table");
    if (segment.p_type != PT_LOAD) return;
    const std::string part = fmt::format("segment {}", index);
    require_bytes(segment.p_offset, segment.p_filesz, part);
    if (segment.p_filesz > segment.p_memsz) fail_truncated(part);
    const Address skip = header_bytes(segment);
    if (skip == segment.p_memsz) return;

    std::vector<std::uint8_t> bytes(segment.p_filesz - std::min(skip, segment.p_filesz));
    const ssize_t got = pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(segment.p_offset + skip));
    if (got != static_cast<ssize_t>(bytes.size())) fail_truncated(part);
    Image::Segment loaded{.address = segment.p_paddr + skip,
                          .size = segment.p_memsz - skip,
                          .bytes = std::move(bytes),
                          .run_offset = segment.p_vaddr - segment.p_paddr};
    loaded.executable = (segment.p_flags & PF_X) != 0 || loaded.runs_at(header_.e_entry) ||
                        std::ranges::any_of(sections_in(loaded), is_code);
    std::optional<Image::Segment> data = processor_ == Processor::kPe ? split_off_dspm(loaded) : std::nullopt;
    image_.segments.push_back(std::move(loaded));
    if (data) image_.segments.push_back(std::move(*data));
  }

  void read_meta(const GElf_Shdr& section) {
    require_bytes(section.sh_offset, section.sh_size, "its log formats");
    image_.meta.resize(section.sh_size);
    if (pread(file_.get(), image_.meta.data(), section.sh_size, static_cast<off_t>(section.sh_offset)) < 0)
      fail_truncated("its log formats");
  }

  void read_symbols(std::size_t index) {
    const GElf_Shdr& table = sections_[index];
    require_bytes(table.sh_offset, table.sh_size, "its symbol table");
    Elf_Data* data = elf_getdata(elf_getscn(elf_.get(), index + 1), nullptr);
    std::vector<std::pair<const char*, GElf_Sym>> labels;
    std::vector<FunctionSymbol> functions;
    std::string source;
    GElf_Sym symbol;
    for (int entry = 1; data != nullptr && gelf_getsym(data, entry, &symbol) != nullptr; ++entry) {
      const char* name = elf_strptr(elf_.get(), table.sh_link, symbol.st_name);
      const unsigned type = GELF_ST_TYPE(symbol.st_info);
      if (name != nullptr && type == STT_FILE) source = name;  // Its local symbols follow it.
      // Names with a dollar are the assembler's marks of code and data.
      if (name == nullptr || *name == '\0' || *name == '$' || symbol.st_shndx == SHN_UNDEF || type > STT_FUNC) continue;
      image_.symbols[name] = {symbol.st_value, symbol.st_size};  // Globals come last, and win.
      if (symbol.st_shndx > sections_.size() || type == STT_OBJECT) continue;
      labels.emplace_back(name, symbol);
      if (type == STT_FUNC) {
        functions.push_back(
            {name, {symbol.st_value, symbol.st_size}, GELF_ST_BIND(symbol.st_info) == STB_LOCAL, source});
      }
      // Nothing here heeds the execute flag, so code that lacks it runs all the same.
      if (type == STT_FUNC || symbol.st_value == header_.e_entry)
        sections_[symbol.st_shndx - 1].sh_flags |= SHF_EXECINSTR;
    }
    for (const auto& [name, label] : labels) {
      if (is_code(sections_[label.st_shndx - 1])) image_.code_labels[label.st_value] = name;
    }
    name_functions(image_, functions);
  }

  Processor processor_;
  FileDescriptor file_;
  std::uint64_t size_ = 0;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, &elf_end};
  GElf_Ehdr header_{};
  /// From section 1 on.
  std::vector<GElf_Shdr> sections_;
  Image image_;
};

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

Image read_elf(const std::filesystem::path& file, const std::string& name, Processor processor) {
  Image image = ElfReader(file, name, processor).read();
  image.file = std::filesystem::absolute(file);
  image.elf = std::make_shared<const std::string>(read_bytes(file));
  return image;
}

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
