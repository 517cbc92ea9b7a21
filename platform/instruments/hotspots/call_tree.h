#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/output_file.h"
#include "models/bus/cycle.h"
#include "platform/instruments/profile/profile_result.h"

namespace vp {

/// Shares one core's events out among its functions and its paths of calls. It is the track of a CallStack. Its size
/// grows with the program, and not with the run.
class CallTree {
 public:
  struct Label {
    /// It must outlive the tree, and is empty in unknown code.
    std::string_view name;
    Address address = 0;
  };
  struct Function {
    std::string name;
    std::uint64_t calls = 0;
    Events own{};
    /// Of its outermost calls, so that recursion counts nothing twice.
    Events total{};
    /// Its own cycles in the measured region.
    Cycle measured = 0;
    /// Those since the region ended, which join it if it begins again.
    Cycle since_region = 0;
    std::size_t open_calls = 0;
    Events entered_at{};
  };

  static constexpr std::size_t kDeepest = std::numeric_limits<std::size_t>::max();

  /// The core's counts at its next step. Call it before that step opens or closes anything, and settle() after.
  void reach(const Events& counts);
  /// Gives the innermost function all that nobody has yet.
  void settle();
  /// Gives it to nobody.
  void skip() { settled_ = reached_; }

  std::size_t depth() const { return stack_.size(); }
  void open(Label label, Cycle cycle);
  /// Opens a call that was closed while its task did not run.
  void resume(Label label, Cycle /*cycle*/);
  void close(Cycle /*cycle*/);

  /// As far as it is known. A change is never earlier than the last step.
  void set_region(Cycle begin, Cycle end);

  /// Once all are closed. The most own cycles first.
  std::vector<Function> ranked() const;
  /// A line for each path: `root` and its functions with semicolons between them, and its own cycles.
  void write_folded(const std::string& root, OutputFile& file) const;

 private:
  struct Path {
    std::size_t parent = 0;
    std::size_t function = 0;
    std::size_t length = 0;
    Cycle cycles = 0;
    /// By function.
    std::map<std::size_t, std::size_t> callees{};
  };

  static constexpr std::size_t kRoot = 0;
  /// Stands in for the callers of a function whose path is too long, or one too many.
  static constexpr std::size_t kOtherCallers = 1;

  std::size_t function_named(std::string_view name);
  std::size_t path_to(std::size_t function, std::size_t parent);

  std::vector<Function> functions_ = {{.name = "[other callers]"}};
  std::map<std::string_view, std::size_t> by_name_;
  /// The same without comparing text.
  std::unordered_map<const char*, std::size_t> by_pointer_;
  std::vector<Path> paths_ = {{}, {.length = 1}};
  /// Indices of paths.
  std::vector<std::size_t> stack_;
  Events reached_;
  Events settled_;
  bool step_has_closed_ = false;
  Cycle region_begin_ = 0;
  Cycle region_end_ = kNever;
};

}  // namespace vp
