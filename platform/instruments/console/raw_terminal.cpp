#include "platform/instruments/console/raw_terminal.h"

#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "common/stop_signals.h"

namespace vp {
namespace {

/// Those that end the process without unwinding, unlike the ones of StopSignals.
constexpr std::array kFatalSignals = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGUSR1, SIGUSR2, SIGALRM};

termios usual_mode;
std::array<struct sigaction, kFatalSignals.size()> usual_actions;

// Keys that the guest has not taken must not reach the user's shell.
void restore_mode() {
  tcflush(STDIN_FILENO, TCIFLUSH);
  tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
}

void restore_and_die(int signal) {
  restore_mode();
  die_by_signal(signal);
}

}  // namespace

RawTerminal::RawTerminal() : is_active_(tcgetattr(STDIN_FILENO, &usual_mode) == 0) {
  constexpr cc_t kControlBracket = 0x1D;
  if (!is_active_) return;
  struct sigaction action {};
  action.sa_handler = restore_and_die;
  action.sa_flags = SA_NODEFER;
  for (std::size_t i = 0; i < kFatalSignals.size(); ++i) sigaction(kFatalSignals.at(i), &action, &usual_actions.at(i));

  termios raw = usual_mode;
  raw.c_iflag &= ~tcflag_t{IXON};
  raw.c_lflag = (raw.c_lflag & ~tcflag_t{ICANON | ECHO | IEXTEN}) | ISIG;
  raw.c_cc[VINTR] = kControlBracket;
  raw.c_cc[VQUIT] = raw.c_cc[VSUSP] = _POSIX_VDISABLE;
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

RawTerminal::~RawTerminal() {
  if (!is_active_) return;
  restore_mode();
  for (std::size_t i = 0; i < kFatalSignals.size(); ++i) sigaction(kFatalSignals.at(i), &usual_actions.at(i), nullptr);
}

}  // namespace vp
