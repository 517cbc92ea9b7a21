#pragma once

#include <poll.h>

#include "platform/instruments/gdb/connection.h"
#include "platform/instruments/gdb/run_control.h"

namespace vp::gdb {

/// By GDB's own numbers.
enum class Signal : std::uint8_t { kInterrupt = 2, kTrap = 5, kAbort = 6, kKill = 9, kFault = 11, kTimeLimit = 24 };

/// One port, which serves some processors to one GDB at a time, in all-stop mode.
class Server {
 public:
  struct Hooks {
    /// Returns once no server holds the SoC.
    std::function<void()> wait;
    std::function<std::string(std::string_view)> monitor;
    std::function<void()> kill;
    /// For the user of vp, not of GDB.
    std::function<void(const std::string&)> notice;
  };

  /// Throws std::system_error.
  Server(std::uint16_t port, std::vector<std::unique_ptr<Processor>> processors, Hooks hooks);

  std::uint16_t port() const;
  /// From the start until GDB resumes or detaches, and whenever it is stopped again.
  bool holds_soc() const { return state_ == State::kStopped; }
  bool is_waiting_for_stop() const { return state_ == State::kRunning; }
  /// What to poll before serve().
  std::array<pollfd, 2> descriptors() const;
  /// Answers what has arrived, and does not block.
  void serve();

  /// Shows a line in GDB's console, if that is waiting for a stop.
  void tell(const std::string& line);
  /// These end the session.
  void report_exit(std::uint8_t code);
  void report_death(Signal signal);
  /// The run has ended badly. GDB, if it is there, may look at it until it resumes.
  void offer_post_mortem(Signal signal, std::span<const std::string> diagnosis);

 private:
  enum class State : std::uint8_t { kStopped, kRunning, kDetached };
  /// None for a packet whose reply comes later, or never.
  using Reply = std::optional<std::string>;

  void accept_client();
  void lose_client();
  void end_session(std::string_view last_packet);
  void send(std::string_view packet);
  void report_stop(const Processor& processor, Signal signal, const std::optional<Watchpoint>& watchpoint = {});
  void handle(std::string_view packet);
  Reply answer(std::string_view packet);
  Reply answer_named(std::string_view packet);
  std::string run_monitor(std::string_view hex);
  std::string select_thread(std::string_view arguments);
  std::string change_point(bool inserts, std::string_view arguments);
  Reply resume(std::string_view action_list);
  std::optional<std::size_t> thread_named(std::string_view id) const;

  FileDescriptor listener_;
  std::optional<Connection> client_;
  std::vector<std::unique_ptr<Processor>> processors_;
  Hooks hooks_;
  RunControl control_;
  State state_ = State::kStopped;
  std::string stop_reply_;
  /// For registers and memory, and for the packets c and s.
  std::size_t selected_ = 0;
  std::optional<std::size_t> selected_to_resume_;
  /// What ended the run.
  std::optional<Signal> death_;
};

}  // namespace vp::gdb
