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

    Address end() const { return address + size; }
  };
  struct Symbol {
    Address address = 0;
    Address size = 0;
  };

  /// For messages: the file as the user named it, or the built-in program.
  std::string name;
  Address entry = 0;
  /// How far above its PC, and so its symbol, an instruction is stored: 4 if it is linked for the board's PE.
  Address code_offset = 0;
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
  /// "function+0x1c", if the address is in this program's code.
  std::optional<std::string> locate(Address pc) const;
  /// What memory holds after loading; zeros outside the segments.
  std::vector<std::uint8_t> bytes_at(Address address, std::size_t count) const;
  /// False unless they lie within one segment.
  bool set_bytes(Address address, std::span<const std::uint8_t> bytes);
  /// Sets the initial value of an array of words. False if there is no such symbol of that size.
  bool set_words(std::string_view symbol, std::span<const std::uint32_t> words);
};

}  // namespace vp
