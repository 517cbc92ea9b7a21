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
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() { restore(); }

  /// Throws Interrupted if such a signal has come.
  void check() const;
  /// Gives the signals their earlier effect, as a forked child needs.
  void restore() const;

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  std::array<struct sigaction, kSignals.size()> earlier_{};
  volatile std::sig_atomic_t& received_;
};

/// Ends the process by `signal`, which tells a calling shell to stop its script or loop too.
[[noreturn]] void die_by_signal(int signal);

}  // namespace vp
