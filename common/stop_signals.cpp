#include "common/stop_signals.h"

#include <cstdlib>

namespace vp {
namespace {

volatile std::sig_atomic_t received_signal = 0;

void note_signal(int signal) { received_signal = signal; }

}  // namespace

StopSignals::StopSignals() {
  struct sigaction action {};
  action.sa_handler = note_signal;  // Without SA_RESTART, so that a blocked write gives up.
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals.at(i), nullptr, &earlier_.at(i));
    const bool under_nohup = kSignals.at(i) == SIGHUP && earlier_.at(i).sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kSignals.at(i), &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals.at(i), &earlier_.at(i), nullptr);
  const bool is_nested = earlier_.front().sa_handler == note_signal;
  if (!is_nested) received_signal = 0;
}

bool StopSignals::received() const { return received_signal != 0; }

void StopSignals::check() const {
  if (received()) throw Interrupted(received_signal);
}

void StopSignals::keep_only_requests() const {
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    if (!asks_for_state(kSignals.at(i))) sigaction(kSignals.at(i), &earlier_.at(i), nullptr);
  }
}

void die_by_signal(int signal) {
  constexpr int kShellSignalBase = 128;
  if (std::signal(signal, SIG_DFL) != SIG_ERR) static_cast<void>(std::raise(signal));
  std::_Exit(kShellSignalBase + signal);  // The first process of a container cannot signal itself to death.
}

}  // namespace vp
