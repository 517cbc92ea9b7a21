#include "platform/instruments/profile/function_shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <cstring>
#include <map>
#include <set>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "models/isa/instruction.h"
#include "platform/guest/function_names.h"
#include "platform/guest/source_lines.h"

namespace vp {
namespace {

/// The ways out of one routine.
struct Body {
  struct Transfer {
    Address pc;
    Address next;
    Address target;
  };
  std::vector<Address> returns;
  std::vector<Address> escapes;
  std::vector<Transfer> tail_calls;
  std::vector<Transfer> calls;
  bool calls_pointers = false;
  bool loops_to_entry = false;
  bool shares_code = false;
};

/// The target of a jump table is a word that was loaded, or a sum of two registers. A constant may be applied to it.
void follow_jump_tables(const isa::Instruction& instruction, std::bitset<isa::kRegisters>& targets) {
  if (instruction.unit == isa::Unit::kAlu && instruction.op != isa::Op::kAuipc && instruction.rs2 == 0) return;
  targets[instruction.rd] = (instruction.op == isa::Op::kAdd && instruction.rs1 != 0) ||
                            (instruction.unit == isa::Unit::kLoad && instruction.bytes < sizeof(Address));
}

class CodeReader {
 public:
  explicit CodeReader(const Image& program) : program_(program) {
    for (const auto& [name, symbol] : program.symbols) {
      if (symbol.size != 0 && program.code_labels.contains(symbol.address))
        sizes_[symbol.address] = std::max(sizes_[symbol.address], symbol.size);
    }
    // The image keeps one symbol of a name. Another function of that name lasts until the next label.
    for (const auto& [address, label] : program.code_labels) {
      const std::optional<Image::Symbol> kept = program.find(label);
      const auto next = program.code_labels.upper_bound(address);
      if (kept && kept->size != 0 && next != program.code_labels.end())
        sizes_.try_emplace(address, next->first - address);
    }
  }

  const Body& body(Address entry) {
    const auto [place, is_new] = bodies_.try_emplace(entry);
    if (!is_new) return place->second;
    std::set<Address> seen;
    for (std::vector<Address> starts = {entry}; !starts.empty();) {
      const Address start = starts.back();
      starts.pop_back();
      sweep(entry, start, place->second, seen, starts);
    }
    if (!place->second.escapes.empty() && sizes_.contains(entry) && has_label_table(entry, sizes_.at(entry)))
      place->second.escapes.clear();
    return place->second;
  }

  FunctionShape::Reach reach(Address from, Address to) {
    bool pointers = body(from).calls_pointers;
    std::vector<Address> open;
    for (const Body::Transfer& call : body(from).calls) open.push_back(call.target);
    for (std::set<Address> seen; !open.empty();) {
      const Address routine = open.back();
      open.pop_back();
      if (routine == to) return FunctionShape::Reach::kDirectly;
      if (!seen.insert(routine).second) continue;
      const Body& callee = body(routine);
      pointers |= callee.calls_pointers || !callee.escapes.empty();
      for (const Body::Transfer& call : callee.calls) open.push_back(call.target);
      for (const Body::Transfer& call : callee.tail_calls) open.push_back(call.target);
    }
    return pointers ? FunctionShape::Reach::kThroughPointer : FunctionShape::Reach::kNever;
  }

  /// Where the direct calls of a routine return to, also those that get there by tail calls.
  std::set<Address> landings(Address entry) {
    std::set<Address> found;
    std::vector<Address> callees = {entry};
    for (std::size_t index = 0; index < callees.size(); ++index) {
      for (const auto& [caller, label] : program_.code_labels) {
        for (const Body::Transfer& call : body(caller).calls) {
          if (call.target == callees[index]) found.insert(call.next);
        }
        for (const Body::Transfer& call : body(caller).tail_calls) {
          if (call.target == callees[index] && std::ranges::count(callees, caller) == 0) callees.push_back(caller);
        }
      }
    }
    return found;
  }

  /// Whether any routine but `caller` calls this one, or jumps to it.
  bool has_other_callers(Address entry, Address caller) {
    return std::ranges::any_of(sizes_, [&](const auto& routine) {
      const Body& other = body(routine.first);
      const auto leads_there = [entry](const Body::Transfer& call) { return call.target == entry; };
      return routine.first != caller && routine.first != entry &&
             (std::ranges::any_of(other.calls, leads_there) || std::ranges::any_of(other.tail_calls, leads_there));
    });
  }

 private:
  /// Whether the data has a table of addresses inside this routine, as for `goto *labels[i]`.
  bool has_label_table(Address entry, Address size) const {
    for (const Image::Segment& segment : program_.segments) {
      bool after_label = false;
      for (Address offset = -segment.run_address() % sizeof(Address); offset + sizeof(Address) <= segment.bytes.size();
           offset += sizeof(Address)) {
        Address word = 0;
        std::memcpy(&word, &segment.bytes[offset], sizeof word);
        const bool is_label = word > entry && word - entry < size;
        if (is_label && after_label) return true;
        after_label = is_label;
      }
    }
    return false;
  }

  /// Reads all of a symbol that has a size, since jump tables hide some of its paths, and otherwise one straight path.
  void sweep(Address entry, Address start, Body& body, std::set<Address>& seen, std::vector<Address>& starts) const {
    const Address size = sizes_.contains(entry) ? sizes_.at(entry) : 0;
    const bool whole = start == entry && size != 0;
    std::bitset<isa::kRegisters> from_table;
    isa::Instruction previous;

    for (Address pc = start; whole ? pc < entry + size : (program_.code_word(pc) & 0xFFFF) != 0;) {
      if (!seen.insert(pc).second) return;
      const isa::Instruction instruction = isa::decode(program_.code_word(pc), isa::Isa::kRv64Gc);
      const Address next = pc + instruction.length();
      std::optional<Address> target;
      if (instruction.op == isa::Op::kJal || instruction.is_conditional_branch()) target = pc + instruction.imm;
      if (instruction.op == isa::Op::kJalr && previous.op == isa::Op::kAuipc && previous.rd == instruction.rs1)
        target = pc - previous.length() + previous.imm + instruction.imm;

      if (instruction.is_call()) {
        body.calls_pointers |= !target;
        if (target) body.calls.push_back({pc, next, *target});
      } else if (target == entry) {
        body.loops_to_entry = true;
      } else if (target && *target - entry >= size) {
        const bool is_routine = size != 0 ? program_.code_labels.contains(*target) : sizes_.contains(*target);
        if (instruction.is_jump() && is_routine) {
          body.tail_calls.push_back({pc, next, *target});
        } else {
          // A milestone cannot tell whether a branch is taken, so the code behind it counts as this routine's.
          body.shares_code |= size != 0 || is_routine;
          starts.push_back(*target);
        }
      } else if (instruction.is_trap_return()) {
        body.returns.push_back(pc);
      } else if (instruction.op == isa::Op::kJalr && !target) {
        if (instruction.rs1 == isa::kRa) {
          body.returns.push_back(pc);
        } else if (!from_table[instruction.rs1]) {
          body.escapes.push_back(pc);
        }
      }

      if (!whole && (instruction.is_trap_return() || (instruction.is_jump() && !instruction.is_call()))) return;
      // What follows is reached from elsewhere.
      if (instruction.is_jump() && !instruction.is_call()) from_table.reset();
      follow_jump_tables(instruction, from_table);
      previous = instruction;
      pc = next;
    }
  }

  const Image& program_;
  std::map<Address, Address> sizes_;
  std::map<Address, Body> bodies_;
};

[[noreturn]] void refuse_name(const Image& program, const std::string& name) {
  std::vector<std::string> functions;
  std::vector<std::string> copies;
  for (const auto& [label, symbol] : program.symbols) {
    if (!program.code_labels.contains(symbol.address)) continue;
    functions.push_back(label);
    if (label.starts_with(name + '.') || label.starts_with(fmt::format("_Z{}{}", name.size(), name)))
      copies.push_back(label);
  }
  std::string hint = functions.empty() ? "do not strip it" : did_you_mean(name, functions);
  if (!copies.empty()) hint = "the compiler has renamed it: profile " + name_list(copies);
  throw InputError(fmt::format("the program has no function {} to profile", in_quotes(name)),
                   {.where = program.name,
                    .notes = {program.find(name)
                                  ? "that symbol is not in its code"
                                  : "a function that was inlined has no symbol: declare it __attribute__((noinline))"},
                    .hint = hint});
}

/// Static functions of different files may share a name, and are then told apart as NAME@FILE or NAME@ADDRESS.
Address find_entry(const Image& program, const std::string& name) {
  const std::optional<Image::Symbol> symbol = program.find(name);
  std::set<Address> entries;
  if (symbol && program.code_labels.contains(symbol->address) && program.locate(symbol->address))
    entries.insert(symbol->address);
  const std::string plain_name = name.substr(0, name.find('@'));
  if (const auto last = program.find(plain_name);
      last && name == fmt::format("{}@{:#x}", plain_name, last->address) && program.code_labels.contains(last->address))
    return last->address;
  const std::string shown_name = demangled(plain_name);
  for (const auto& [address, label] : program.code_labels) {
    if (label.substr(0, label.find('@')) != shown_name || !program.locate(address)) continue;
    if (name == fmt::format("{}@{:#x}", plain_name, address)) return address;
    // The destructors of one class differ only in their mangled names.
    const bool is_mangled_global = shown_name != plain_name && label.find("@0x") != std::string::npos;
    if (name == plain_name && !is_mangled_global) entries.insert(address);
  }
  if (entries.empty()) refuse_name(program, name);
  if (entries.size() == 1) return *entries.begin();
  std::vector<std::string> choices;
  choices.reserve(entries.size());
  for (const Address entry : entries) choices.push_back(fmt::format("{}@{:#x}", name, entry));
  throw InputError(fmt::format("the program has {} functions named {}", entries.size(), in_quotes(name)),
                   {.where = program.name, .hint = "name one by its address: " + name_list(choices)});
}

/// What the compiler has specialised or split off, and calls in its place. Only the function itself enters a cold part.
std::vector<std::string> find_clones(const Image& program, CodeReader& code, const std::string& name, Address entry) {
  std::vector<std::string> clones;
  const std::string prefix = name.substr(0, name.find('@')) + '.';
  for (const auto& [suffix, symbol] : program.named(prefix)) {
    const bool is_clone = suffix.starts_with("constprop") || suffix.starts_with("isra") || suffix.starts_with("part");
    if (is_clone && suffix.find("cold") == std::string::npos && code.has_other_callers(symbol.address, entry))
      clones.push_back(prefix + suffix);
  }
  return clones;
}

}  // namespace

bool FunctionShape::has(Point::Role role) const { return std::ranges::count(points, role, &Point::role) != 0; }

FunctionShape find_function(const Image& program, const std::string& name) {
  using Role = FunctionShape::Point::Role;
  std::vector<Address> entries = {find_entry(program, name)};
  CodeReader code(program);
  FunctionShape shape{name};
  shape.clones = find_clones(program, code, name, entries.front());
  // To DWARF a clone is the function itself, whose inlined calls were never the clone's.
  if (name.substr(0, name.find('@')).find('.') == std::string::npos) {
    const auto sites = inlined_calls(program, entries.front());
    shape.lacks_dwarf = !sites;
    if (sites) shape.inlined_at = *sites;
  }
  for (unsigned routine = 0; routine < entries.size(); ++routine) {
    const Address entry = entries[routine];
    const Body& body = code.body(entry);
    shape.routines.push_back({body.loops_to_entry, body.shares_code});
    shape.points.push_back({entry, Role::kEntry, routine});
    for (const Body::Transfer& call : body.calls) {
      if (body.loops_to_entry && call.target == entry) shape.points.push_back({call.pc, Role::kSelfCall, routine});
    }
    for (const Body::Transfer& call : body.tail_calls) {
      const unsigned target = std::ranges::find(entries, call.target) - entries.begin();
      if (target == entries.size()) entries.push_back(call.target);
      shape.points.push_back({call.pc, Role::kTailCall, routine, target});
    }
    for (const Address pc : body.escapes) shape.points.push_back({pc, Role::kEscape, routine});
    for (const Address pc : body.returns) shape.points.push_back({pc, Role::kReturn, routine});
  }
  if (shape.has(Role::kEscape)) {
    for (const Address pc : code.landings(shape.entry())) shape.points.push_back({pc, Role::kLanding});
  }
  for (unsigned routine = 0; routine < entries.size(); ++routine) {
    for (const Address other : entries) shape.routines[routine].reaches.push_back(code.reach(entries[routine], other));
  }
  return shape;
}

}  // namespace vp
