#include "platform/guest/source_lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <tuple>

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

Dwarf_Word number_of(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value);
  return value;
}

std::optional<std::string> call_site(Dwarf_Die& call) {
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_hasattr(&call, DW_AT_call_file) == 0 ||
      dwarf_getsrcfiles(dwarf_diecu(&call, &unit, nullptr, nullptr), &files, nullptr) != 0) {
    return std::nullopt;
  }
  const char* path = dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr);
  return path != nullptr ? std::optional(file_and_line(path, number_of(call, DW_AT_call_line))) : std::nullopt;
}

/// Tells the source's functions apart. One from a header has an entry in each unit that includes it.
std::tuple<std::string, std::string> identity_of(Dwarf_Die& function) {
  const char* name = dwarf_diename(&function);
  const char* path = dwarf_decl_file(&function);
  return {name != nullptr ? name : "",
          file_and_line(path != nullptr ? path : "", number_of(function, DW_AT_decl_line))};
}

/// Its first instruction, if it has any.
std::optional<Address> first_pc(Dwarf_Die& die) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) {
    if (begin < end) return begin;
  }
  return std::nullopt;
}

void visit_below(Dwarf_Die scope, const std::function<void(Dwarf_Die&)>& visit) {
  for (int status = dwarf_child(&scope, &scope); status == 0; status = dwarf_siblingof(&scope, &scope)) {
    visit(scope);
    visit_below(scope, visit);
  }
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
      std::optional<Dwarf_Die> inlined = outermost_inlined_call(unit, pc);
      const std::optional<std::string> call = inlined ? call_site(*inlined) : std::nullopt;
      return call && *call != own ? own + " inlined at " + *call : own;
    }
    return std::nullopt;
  }

  /// The entries with this tag.
  std::vector<Dwarf_Die> all(int tag) const {
    std::vector<Dwarf_Die> found;
    Dwarf_Die unit;
    Dwarf_CU* next = nullptr;
    while (dwarf_ && dwarf_get_units(dwarf_.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0) {
      visit_below(unit, [&](Dwarf_Die& die) {
        if (dwarf_tag(&die) == tag) found.push_back(die);
      });
    }
    return found;
  }

 private:
  std::shared_ptr<const std::string> file_;
  /// A copy, since libelf rewrites the headers of the sections that it decompresses.
  std::string bytes_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, &elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, &dwarf_end};
};

// Questions come in runs about one program, which may be large.
const DebugInfo& debug_info_of(const Image& image) {
  thread_local std::optional<DebugInfo> last;
  if (!last || !last->is_of(image)) last.emplace(image.elf);
  return *last;
}

}  // namespace

std::optional<std::string> source_line(const Image& image, Address pc) {
  // What the linker has dropped keeps its lines, at address 0.
  if (!image.elf || !image.locate(pc)) return std::nullopt;
  return debug_info_of(image).line_at(*image.linked_pc(pc));
}

std::optional<std::vector<std::string>> inlined_calls(const Image& image, Address entry) {
  if (!image.elf) return std::nullopt;
  const DebugInfo& info = debug_info_of(image);
  std::vector<Dwarf_Die> functions = info.all(DW_TAG_subprogram);
  // To DWARF, a function begins after its patchable no-ops.
  const auto next_label = image.code_labels.upper_bound(entry);
  const Address end = next_label != image.code_labels.end() ? next_label->first : kNever;
  const auto function =
      std::ranges::find_if(functions, [&](Dwarf_Die& die) { return first_pc(die) >= entry && first_pc(die) < end; });
  if (function == functions.end()) return std::nullopt;

  const auto identity = identity_of(*function);
  std::set<std::string> sites;
  for (Dwarf_Die& call : info.all(DW_TAG_inlined_subroutine)) {
    const std::optional<Address> pc = first_pc(call);
    if (!pc || !image.locate(*pc) || identity_of(call) != identity) continue;
    // GCC splits a part off and may put it back. That is no call, and has the place of the function's name.
    const bool is_own_part = number_of(call, DW_AT_call_line) == number_of(call, DW_AT_decl_line) &&
                             number_of(call, DW_AT_call_column) == number_of(call, DW_AT_decl_column);
    if (!is_own_part) sites.insert(call_site(call).value_or(*image.locate(*pc)));
  }
  return std::vector(sites.begin(), sites.end());
}

}  // namespace vp
