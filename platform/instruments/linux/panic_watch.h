#pragma once

#include <optional>
#include <string>

#include "platform/sim/simulation.h"

namespace vp::linux {

/// Ends the run with the kernel's message when that panics. It reads the console, so it needs no symbols.
class PanicWatch final : public Instrument {
 public:
  explicit PanicWatch(Simulation& run) : run_(run) {}

  void read_console(std::string_view text) override;
  std::optional<Ending> verdict() const override { return ending_; }

 private:
  /// False if the kernel is known not to panic, and so a program has printed those words.
  bool may_panic() const;

  Simulation& run_;
  std::string line_;
  std::optional<Ending> ending_;
};

}  // namespace vp::linux
