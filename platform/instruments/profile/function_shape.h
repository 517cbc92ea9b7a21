#pragma once

#include <string>
#include <vector>

#include "platform/guest/image.h"

namespace vp {

/// The instructions that tell when a call of a function begins and ends.
struct FunctionShape {
  /// Whether one routine can lead to a call of another before it returns.
  enum class Reach { kNever, kThroughPointer, kDirectly };

  /// The function itself, which is the first, or one that it ends in by tail calls.
  struct Routine {
    /// A branch leads back to its first instruction, so not every pass through that is a call.
    bool loops_to_entry = false;
    /// Some of its returns are in code that others run too.
    bool shares_code = false;
    /// By routine.
    std::vector<Reach> reaches{};
  };

  struct Point {
    enum class Role {
      kEntry,
      kReturn,
      /// A jump to the routine `target`.
      kTailCall,
      /// A jump through a pointer. The call then ends at a landing.
      kEscape,
      /// The instruction after a call of the function, and perhaps of others.
      kLanding,
      /// Of a routine that loops to its entry: tells a recursive call from one more turn.
      kSelfCall,
    };

    Address pc = 0;
    Role role = Role::kEntry;
    unsigned routine = 0;
    unsigned target = 0;
  };

  std::string name;
  std::vector<Routine> routines{};
  /// The first is the function's entry.
  std::vector<Point> points{};
  /// The compiler's copies, such as NAME.constprop.0. Their calls do not pass the entry.
  std::vector<std::string> clones{};
  /// Nor do the calls that it has inlined, at these lines.
  std::vector<std::string> inlined_at{};
  /// Nor do those that run it at its load address, if others do not.
  bool has_second_address = false;
  /// So inlined copies cannot be found.
  bool lacks_dwarf = false;

  Address entry() const { return points.front().pc; }
  bool has(Point::Role role) const;
};

/// From the symbol table and the code. Throws InputError, with candidates, if the program has no such function,
/// or several.
FunctionShape find_function(const Image& program, const std::string& name);

}  // namespace vp
