#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "platform/instruments/gdb/processor.h"

namespace vp::gdb {

struct Watchpoint {
  /// As in a Z packet.
  enum Kind : std::uint8_t { kOnWrite = 2, kOnRead = 3, kOnAccess = 4 };

  Kind kind = kOnWrite;
  Address address = 0;
  Address bytes = 0;
  bool operator==(const Watchpoint&) const = default;
};

/// What GDB asks of a thread.
struct Action {
  /// A held thread runs all the same, since holding it would change the run's cycles. It just cannot stop.
  enum Kind : std::uint8_t { kHold, kContinue, kStep };

  Kind kind = kHold;
  /// A step goes on while the pc is in this range.
  Address from = 0;
  Address to = 0;
};

/// Decides where a server's processors stop. It compares addresses, and patches no code.
class RunControl final : private ProcessorListener {
 public:
  struct Hooks {
    /// Returns when the SoC is to go on. The watchpoint, if that is the cause, begins at the first byte accessed.
    std::function<void(Processor&, const std::optional<Watchpoint>&)> stop;
    std::function<void(const std::string&)> tell_user;
  };

  RunControl(std::span<const std::unique_ptr<Processor>> processors, Hooks hooks);

  std::multiset<Address> breakpoints;
  std::vector<Watchpoint> watchpoints;

  /// An action for each processor.
  void resume(std::span<const Action> actions);
  /// Nothing stops any more.
  void clear();

 private:
  struct Thread {
    Action action;
    /// Since it was resumed.
    bool has_stepped = false;
    /// A step passes over an interrupt's handler, until the trap depth is this again.
    std::optional<std::int64_t> stepping_depth;
    /// It has stopped before this instruction already, and then for its watchpoint.
    std::optional<Address> stopped_at;
    bool watch_reported = false;
  };

  void before_instruction(Processor& processor) override;
  bool before_ebreak(Processor& processor) override;
  void after_instruction(Processor& processor, bool interrupted) override;
  void tell_user(const std::string& line) override { hooks_.tell_user(line); }

  static bool step_has_ended(const Thread& thread, Address pc);
  std::optional<Watchpoint> watchpoint_hit_by(Processor& processor) const;
  void stop(Processor& processor, const std::optional<Watchpoint>& watchpoint);

  std::span<const std::unique_ptr<Processor>> processors_;
  Hooks hooks_;
  std::map<const Processor*, Thread> threads_;
  bool is_attached_ = false;
  bool holds_some_ = false;
  bool told_of_pass_ = false;
};

}  // namespace vp::gdb
