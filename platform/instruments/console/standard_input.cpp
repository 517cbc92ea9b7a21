#include "platform/instruments/console/standard_input.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace vp {

void StandardInput::note_idle(std::chrono::duration<double> guest_time) {
  constexpr double kRestPerWork = 19;
  const std::chrono::duration<double> work = HostClock::now() - last_call_;
  rest_ += std::max(guest_time - work, work * kRestPerWork);
}

void StandardInput::read(std::deque<char>* bytes) {
  // The clock stops far more often than it pays to ask the kernel.
  constexpr std::chrono::milliseconds kInterval(10);
  constexpr std::chrono::duration<double> kLongestRest(0.1);
  last_call_ = HostClock::now();
  if (last_call_ + rest_ < next_look_) return;

  const auto rest = std::chrono::ceil<std::chrono::milliseconds>(std::min(rest_, kLongestRest));
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, bytes != nullptr ? 1 : 0, static_cast<int>(rest.count())) > 0) {
    std::array<char, 4096> piece{};
    const ssize_t size = ::read(STDIN_FILENO, piece.data(), piece.size());
    if (size > 0) bytes->insert(bytes->end(), piece.begin(), piece.begin() + size);
    has_ended_ = size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
  }
  rest_ = {};
  last_call_ = HostClock::now();
  next_look_ = last_call_ + kInterval;
}

}  // namespace vp
