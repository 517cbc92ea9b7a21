#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace vp {

class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int signal) : runtime_error("interrupted"), signal_(signal) {}
  int signal() const { return signal_; }

 private:
  int signal_;
};

/// While one exists, Ctrl-C and its like are only noted, so that the process can stop where that does no harm.
/// One that is made within another, as in a job that has jobs of its own, knows of the signals that came before.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// Throws Interrupted if such a signal has come.
  void check() const;
  bool received() const;
  /// For a forked child: gives the signals their earlier effect, but for those that ask for a run's state.
  void keep_only_requests() const;
  /// Somebody has lost patience, and is still there to read why the run took so long.
  static bool asks_for_state(int signal) { return signal == SIGINT || signal == SIGTERM; }

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  std::array<struct sigaction, kSignals.size()> earlier_{};
};

/// Ends the process by `signal`, which tells a calling shell to stop its script or loop too.
[[noreturn]] void die_by_signal(int signal);

}  // namespace vp
