#pragma once

#include <chrono>
#include <deque>

namespace vp {

/// The user's side of --console, in the run's process. It also keeps a guest that only waits from wasting the host.
class StandardInput {
 public:
  bool has_ended() const { return has_ended_; }
  /// The guest has waited since the last read(), for so long in its own time. The next reads sleep, unless input comes,
  /// so that this takes no less on the host, and only a small share of a processor.
  void note_idle(std::chrono::duration<double> guest_time);
  /// Appends what there is. With null it only sleeps.
  void read(std::deque<char>* bytes);

 private:
  using HostClock = std::chrono::steady_clock;

  bool has_ended_ = false;
  HostClock::time_point last_call_ = HostClock::now();
  HostClock::time_point next_look_;
  std::chrono::duration<double> rest_{};
};

}  // namespace vp
