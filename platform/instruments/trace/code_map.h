#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/monitor/apmu.h"
#include "platform/guest/image.h"

namespace vp {

/// A function, or the code from an assembly label outside of any function to the next.
struct Routine {
  std::string name;
  Address entry = 0;
  Address end = 0;

  bool contains(Address pc) const { return pc >= entry && pc < end; }
};

/// Finds the routine at an address, quickly enough to be asked for every instruction. Routines never move.
class CodeMap {
 public:
  explicit CodeMap(std::span<const Image> images = {});

  /// `mark` goes behind each name.
  void add(const Image& image, std::string_view mark = {});

  /// Null if there is none.
  const Routine* find(Address pc) const { return last_ != nullptr && last_->contains(pc) ? last_ : search(pc); }

 private:
  const Routine* search(Address pc) const;

  /// By entry.
  std::map<Address, Routine> routines_;
  mutable const Routine* last_ = nullptr;
};

/// Where in a program an instruction is.
struct CodePlace {
  /// Null in unknown code.
  const Routine* routine = nullptr;
  Address offset = 0;

  static CodePlace in(const CodeMap& map, Address pc) {
    const Routine* routine = map.find(pc);
    return {routine, routine != nullptr ? pc - routine->entry : 0};
  }
  bool operator==(const CodePlace&) const = default;
};

/// The PE's code: its firmware, and the components that cores install while it runs.
class PeCodeMap {
 public:
  PeCodeMap(Apmu& apmu, const std::optional<Image>& firmware, std::span<const Image> loadables);

  const CodeMap& firmware() const { return firmware_; }
  /// Of an instruction that the PE has reported. It may read the ISPM, so the clock must stand still.
  CodePlace find(Address pc, std::uint32_t instruction);

 private:
  struct Component {
    const Image& image;
    CodeMap map;
    /// Where it was last seen, less where it is linked.
    Address shift = 0;

    bool has(Address pc, std::uint32_t instruction) const;
  };

  Apmu& apmu_;
  const std::optional<Image>& firmware_image_;
  std::span<const Image> loadables_;
  CodeMap firmware_;
  std::vector<Component> components_;
  /// The addresses that were searched for in vain, in cycle `searched_in_`.
  std::set<Address> unknown_;
  Cycle searched_in_ = 0;
};

}  // namespace vp
