#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// Which processor a program is for.
enum class Processor { kCore, kPe };

/// A guest program as it is to be loaded.
struct Image {
  struct Segment {
    /// Physical.
    Address address = 0;
    /// At least bytes.size(). The rest is zero.
    Address size = 0;
    std::vector<std::uint8_t> bytes;
    bool executable = false;
    /// Its run address, which its symbols have, less `address`.
    Address run_offset = 0;
    /// Start-up code copies it to its run address. Otherwise it is used where it lies, through page tables if need be.
    bool copied = false;

    Address end() const { return address + size; }
    Address run_address() const { return address + run_offset; }
    bool runs_at(Address linked) const { return linked - run_address() < size; }
  };
  struct Symbol {
    Address address = 0;
    Address size = 0;
  };

  /// For messages: the file as the user named it, or the built-in program.
  std::string name;
  /// The first PC.
  Address entry = 0;
  /// How far above its PC an instruction is stored: 4 if it is linked for the board's PE.
  Address code_offset = 0;
  /// An operating system loads it from its file. All its addresses are virtual, and another process may have them too.
  bool is_process = false;
  std::vector<Segment> segments;
  std::map<std::string, Symbol, std::less<>> symbols;
  /// Functions and assembly labels, by address.
  std::map<Address, std::string> code_labels;

  /// The section .vp_meta, which is never loaded.
  std::string meta;

  /// The ELF file, by its absolute path: the user's, or the build cache's. Empty for a build that was not kept.
  std::filesystem::path file;
  /// Its bytes, for the debug information. Null for a raw image.
  std::shared_ptr<const std::string> elf;

  /// The symbols with this prefix, by the rest of their names.
  std::map<std::string, Symbol> named(std::string_view prefix) const;
  std::optional<Symbol> find(std::string_view symbol) const;
  /// The run address of the instruction at `pc`, if that is in this program's code. Code may also run where it is
  /// loaded, as a kernel's does before it turns paging on.
  std::optional<Address> linked_pc(Address pc) const;
  /// The PC that the instruction with this run address has there.
  Address loaded_pc(Address linked) const;
  /// "function+0x1c", if the address is in this program's code.
  std::optional<std::string> locate(Address pc) const;
  /// The 32 bits at `pc`; 0, which is no instruction, outside the code.
  std::uint32_t code_word(Address pc) const;
  /// Where the stores to a variable may arrive.
  std::vector<Address> physical_addresses(Address linked) const;
  /// What physical memory holds after loading; zeros outside the segments.
  std::vector<std::uint8_t> bytes_at(Address address, std::size_t count) const;
  /// Sets the initial value at a run address. False unless the bytes lie within one segment.
  bool set_bytes(Address linked, std::span<const std::uint8_t> bytes);
  /// Sets the initial value of an array of words. False if there is no such symbol of that size.
  bool set_words(std::string_view symbol, std::span<const std::uint32_t> words);
};

}  // namespace vp
