#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "platform/instruments/console/script.h"
#include "platform/instruments/console/standard_input.h"
#include "platform/sim/simulation.h"

namespace vp {

/// The far end of the UART's line. It sends the scenario's script and the user's standard input, and keeps back what
/// the receiver has no room for.
class Console final : public Instrument {
 public:
  explicit Console(Simulation& run);

  void start() override;
  Cycle due() const override;
  void serve() override;
  std::optional<Ending> verdict() const override;
  /// The script goes on behind the lines that were sent, which must be the same.
  void serialize(Archive& archive) override;

  /// The last cycle, up to the present one, in which a hart could expect the UART to wake it.
  Cycle awaited_until() const { return awaited_until_; }
  /// Of the script, with those before a restore.
  std::size_t lines_sent() const { return lines_sent_; }

 private:
  bool may_get_more() const;
  /// Drivers discard what has arrived when they set up the UART.
  bool guest_listens() const;
  /// These two are for the regular stops. Returns whether the guest has only slept or polled since the last.
  bool watch_guest();
  void take_typed();
  void send();

  Simulation& run_;
  Uart& uart_ = run_.soc.uart;
  std::deque<ScriptedInput> script_;
  std::size_t lines_sent_ = 0;
  /// The script's cycle in which this run began.
  Cycle restored_at_ = 0;
  std::optional<StandardInput> user_;
  /// What is on its way, and what waits until the guest listens.
  std::deque<char> sending_;
  std::deque<char> typed_;
  Cycle next_send_ = 0;
  Cycle next_end_of_file_ = 0;
  Cycle awaited_until_ = 0;

  /// At the last regular stop.
  Cycle watched_at_ = 0;
  std::uint32_t polls_ = 0;
  /// Since then.
  bool has_sent_ = false;
  /// Since when the guest has polled in vain.
  Cycle polling_since_ = 0;
};

}  // namespace vp
