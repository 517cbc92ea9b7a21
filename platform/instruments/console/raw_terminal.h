#pragma once

namespace vp {

/// While one exists, a terminal on standard input passes on each key at once and without an echo, even Ctrl-C, whose
/// job Ctrl-] takes over. It belongs in the parent process, which outlives a run that crashes, inside a StopSignals.
class RawTerminal {
 public:
  RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal();

  /// False if standard input is no terminal.
  bool is_active() const { return is_active_; }

 private:
  bool is_active_;
};

}  // namespace vp
