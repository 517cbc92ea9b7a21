#include "platform/guest/source_lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <memory>

namespace vp {
namespace {

std::string file_and_line(const char* path, std::uint64_t line) {
  return fmt::format("{}:{}", std::filesystem::path(path).filename().string(), line);
}

/// The call, in the function that has a symbol, whose inlined body holds `pc`.
std::optional<Dwarf_Die> outermost_inlined_call(Dwarf_Die scope, Address pc) {
  for (int status = dwarf_child(&scope, &scope); status == 0;) {
    if (dwarf_haspc(&scope, pc) != 1) {
      status = dwarf_siblingof(&scope, &scope);
    } else if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
      return scope;
    } else {
      status = dwarf_child(&scope, &scope);
    }
  }
  return std::nullopt;
}

std::optional<std::string> call_site(Dwarf_Die& unit, Address pc) {
  std::optional<Dwarf_Die> call = outermost_inlined_call(unit, pc);
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  if (!call || dwarf_formudata(dwarf_attr(&*call, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(&*call, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return std::nullopt;
  }
  const char* path = dwarf_filesrc(files, file, nullptr, nullptr);
  return path != nullptr ? std::optional(file_and_line(path, line)) : std::nullopt;
}

class DebugInfo {
 public:
  explicit DebugInfo(std::shared_ptr<const std::string> file) : file_(std::move(file)), bytes_(*file_) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
    if (elf_) dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  }

  bool is_of(const Image& image) const { return image.elf == file_; }

  std::optional<std::string> line_at(Address pc) const {
    Dwarf_Die unit;
    Dwarf_CU* next = nullptr;
    while (dwarf_ && dwarf_get_units(dwarf_.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0) {
      Dwarf_Line* row = dwarf_haspc(&unit, pc) == 1 ? dwarf_getsrc_die(&unit, pc) : nullptr;
      const char* path = dwarf_linesrc(row, nullptr, nullptr);
      int line = 0;
      if (path == nullptr || dwarf_lineno(row, &line) != 0) continue;
      const std::string own = file_and_line(path, line);
      const std::optional<std::string> call = call_site(unit, pc);
      return call && *call != own ? own + " inlined at " + *call : own;
    }
    return std::nullopt;
  }

 private:
  std::shared_ptr<const std::string> file_;
  /// A copy, since libelf rewrites the headers of the sections that it decompresses.
  std::string bytes_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, &elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, &dwarf_end};
};

}  // namespace

std::optional<std::string> source_line(const Image& image, Address pc) {
  // What the linker has dropped keeps its lines, at address 0.
  if (!image.elf || !image.locate(pc)) return std::nullopt;
  // Questions come in runs about one program, which may be large.
  thread_local std::optional<DebugInfo> last;
  if (!last || !last->is_of(image)) last.emplace(image.elf);
  return last->line_at(pc);
}

}  // namespace vp
