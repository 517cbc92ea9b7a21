#include "platform/instruments/gdb/server.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>

#include "common/loopback.h"
#include "common/scan.h"
#include "common/text.h"
#include "platform/instruments/gdb/processor.h"

namespace vp::gdb {
namespace {

/// Of vCont, without its thread. A signal to deliver is ignored.
std::optional<Action> parse_action(std::string_view text) {
  if (text == "c" || text.starts_with('C')) return Action{Action::kContinue};
  if (text == "s" || text.starts_with('S')) return Action{Action::kStep};
  if (!consume(text, "r")) return std::nullopt;
  const std::vector<std::string_view> ends = split(text, ',');
  const std::optional<Address> from = number_from_hex(ends.front());
  const std::optional<Address> to = number_from_hex(ends.back());
  return ends.size() == 2 && from && to ? std::optional(Action{Action::kStep, *from, *to}) : std::nullopt;
}

std::string stop_reply(std::size_t thread, Signal signal, const std::optional<Watchpoint>& watchpoint) {
  std::string reply = fmt::format("T{:02x}thread:{:x};", static_cast<unsigned>(signal), thread + 1);
  if (!watchpoint) return reply;
  constexpr std::array kNames = {"watch", "rwatch", "awatch"};
  return reply + fmt::format("{}:{:x};", kNames.at(watchpoint->kind - Watchpoint::kOnWrite), watchpoint->address);
}

}  // namespace

Server::Server(std::uint16_t port, std::vector<std::unique_ptr<Processor>> processors, Hooks hooks)
    : listener_(listen_on_loopback(port)),
      processors_(std::move(processors)),
      hooks_(std::move(hooks)),
      control_(processors_, {.stop =
                                 [this](Processor& processor, const std::optional<Watchpoint>& watchpoint) {
                                   report_stop(processor, Signal::kTrap, watchpoint);
                                   hooks_.wait();
                                 },
                             .tell_user = [this](const std::string& line) { tell(line); }}) {
  while (selected_ + 1 < processors_.size() && !processors_[selected_]->can_run()) ++selected_;
  stop_reply_ = stop_reply(selected_, Signal::kTrap, {});
}

std::uint16_t Server::port() const { return port_of(listener_); }

std::array<pollfd, 2> Server::descriptors() const {
  return {{{listener_.get(), POLLIN, 0}, {client_ ? client_->descriptor() : -1, POLLIN, 0}}};
}

void Server::serve() {
  if (client_) {
    for (const std::string& packet : client_->receive()) {
      if (client_) handle(packet);
    }
  }
  if (client_ && !client_->is_open()) lose_client();
  accept_client();
}

void Server::accept_client() {
  // One that has hung up may have left bytes unread, and must be gone before its successor is judged.
  pollfd old{client_ ? client_->descriptor() : -1, POLLIN, 0};
  if (poll(&old, 1, 0) > 0) return;
  FileDescriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (socket.is_open() && !client_) {
    client_.emplace(std::move(socket));
  } else if (socket.is_open()) {
    hooks_.notice(fmt::format("port {} has a debugger already, so a second one was turned away", port()));
  }
}

// As with gdbserver, a stopped SoC waits for the next connection, and a running one runs on.
void Server::lose_client() {
  client_.reset();
  control_.clear();
  if (state_ == State::kRunning) state_ = State::kDetached;
  if (!death_) stop_reply_ = stop_reply(selected_, Signal::kTrap, {});
  if (holds_soc())
    hooks_.notice(fmt::format("the connection to port {} has closed; the SoC waits for the next", port()));
}

void Server::end_session(std::string_view last_packet) {
  if (!last_packet.empty()) send(last_packet);
  state_ = State::kDetached;
  lose_client();
}

void Server::send(std::string_view packet) {
  if (client_) client_->send(packet);
}

void Server::tell(const std::string& line) {
  if (is_waiting_for_stop()) send("O" + to_hex("vp: " + printable(line, Connection::kMostPacketBytes / 16) + "\n"));
}

void Server::report_stop(const Processor& processor, Signal signal, const std::optional<Watchpoint>& watchpoint) {
  selected_ = std::ranges::find(processors_, &processor, &std::unique_ptr<Processor>::get) - processors_.begin();
  stop_reply_ = stop_reply(selected_, signal, watchpoint);
  state_ = State::kStopped;
  send(stop_reply_);
}

void Server::report_exit(std::uint8_t code) { end_session(is_waiting_for_stop() ? fmt::format("W{:02x}", code) : ""); }

void Server::report_death(Signal signal) {
  end_session(is_waiting_for_stop() ? fmt::format("X{:02x}", static_cast<unsigned>(signal)) : "");
}

void Server::offer_post_mortem(Signal signal, std::span<const std::string> diagnosis) {
  const Processor* culprit = nullptr;
  for (const auto& processor : processors_) {
    if (processor->rewind_to_fault() && culprit == nullptr) culprit = processor.get();
  }
  death_ = culprit != nullptr && signal == Signal::kAbort ? Signal::kFault : signal;
  if (!is_waiting_for_stop()) return;
  for (const std::string& line : diagnosis) tell(line);
  tell("the run has ended; look around, then continue or detach");
  report_stop(culprit != nullptr ? *culprit : *processors_[selected_], *death_);
}

void Server::handle(std::string_view packet) {
  if (packet == Connection::kBreak) {
    if (is_waiting_for_stop()) report_stop(*processors_[selected_], Signal::kInterrupt);
    return;
  }
  state_ = State::kStopped;  // A new connection stops the SoC with its first packet.
  if (const Reply reply = answer(packet)) send(*reply);
}

Server::Reply Server::answer(std::string_view packet) {
  if (packet.empty()) return "";
  const std::string_view arguments = packet.substr(1);
  if (std::string_view("gGpPmMX").find(packet.front()) != std::string_view::npos)
    return inspect(*processors_[selected_], packet);
  switch (packet.front()) {
    case '?':
      return stop_reply_;
    case 'H':
      return select_thread(arguments);
    case 'T':
      return std::string(thread_named(arguments) ? "OK" : kMalformed);
    case 'Z':
    case 'z':
      return change_point(packet.front() == 'Z', arguments);
    case 'c':
    case 'C':
      return resume(packet);
    case 's':
    case 'S':
      return resume(fmt::format("{}:{:x};c", packet, selected_to_resume_.value_or(selected_) + 1));
    case 'D':
      end_session("OK");
      return std::nullopt;
    default:
      return answer_named(packet);
  }
}

Server::Reply Server::answer_named(std::string_view packet) {
  if (packet == "k" || packet.starts_with("vKill;")) {
    end_session(packet == "k" ? "" : "OK");
    hooks_.kill();
    return std::nullopt;
  }
  if (packet.starts_with("qSupported")) {
    return fmt::format("PacketSize={:x};QStartNoAckMode+;qXfer:features:read+;qXfer:threads:read+;vContSupported+",
                       Connection::kMostPacketBytes);
  }
  if (packet == "QStartNoAckMode" && client_) {
    client_->stop_acknowledging();
    return "OK";
  }
  if (packet.starts_with("qAttached")) return "1";  // So that `quit` detaches, and does not kill.
  if (packet == "qC") return fmt::format("QC{:x}", selected_ + 1);
  if (packet == "qfThreadInfo") {
    std::string list = "m1";
    for (std::size_t id = 2; id <= processors_.size(); ++id) list += fmt::format(",{:x}", id);
    return list;
  }
  if (packet == "qsThreadInfo") return "l";
  if (packet == "vCont?") return "vCont;c;C;s;S;r";
  if (consume(packet, "vCont;")) return resume(packet);
  if (consume(packet, "qXfer:")) return read_document(processors_, packet);
  if (consume(packet, "qRcmd,")) return run_monitor(packet);
  return "";
}

std::string Server::run_monitor(std::string_view hex) {
  const auto command = bytes_from_hex(hex);
  if (!command) return std::string(kMalformed);
  const std::string text = hooks_.monitor(std::string(command->begin(), command->end()));
  constexpr std::size_t kPieceBytes = 1024;
  for (std::size_t done = 0; done < text.size(); done += kPieceBytes)
    send("O" + to_hex(text.substr(done, kPieceBytes)));
  return "OK";
}

std::optional<std::size_t> Server::thread_named(std::string_view id) const {
  const std::size_t index = number_from_hex(id).value_or(0) - 1;
  return index < processors_.size() ? std::optional(index) : std::nullopt;
}

std::string Server::select_thread(std::string_view arguments) {
  const bool to_resume = consume(arguments, "c");
  if (!to_resume && !consume(arguments, "g")) return std::string(kMalformed);
  const std::optional<std::size_t> thread = thread_named(arguments);
  if (!thread && arguments != "0" && arguments != "-1") return std::string(kMalformed);
  if (to_resume) selected_to_resume_ = thread;
  if (!to_resume && thread) selected_ = *thread;
  return "OK";
}

std::string Server::change_point(bool inserts, std::string_view arguments) {
  const std::vector<std::string_view> fields = split(arguments, ',');
  if (fields.size() != 3) return std::string(kMalformed);
  const std::optional<std::uint64_t> type = number_from_hex(fields[0]);
  const std::optional<Address> address = number_from_hex(fields[1]);
  const std::optional<Address> bytes = number_from_hex(fields[2]);
  if (!type || !address || !bytes) return std::string(kMalformed);
  if (*type > Watchpoint::kOnAccess) return "";
  const auto change = [inserts](auto& points, const auto& point) {
    const auto found = std::ranges::find(points, point);
    if (inserts) points.insert(points.end(), point);
    if (!inserts && found != points.end()) points.erase(found);
  };
  if (*type < Watchpoint::kOnWrite) {
    change(control_.breakpoints, *address);
  } else {
    change(control_.watchpoints, Watchpoint{static_cast<Watchpoint::Kind>(*type), *address, *bytes});
  }
  return "OK";
}

Server::Reply Server::resume(std::string_view action_list) {
  std::vector<Action> actions(processors_.size());
  for (const std::string_view entry : split(action_list, ';')) {
    const std::vector<std::string_view> parts = split(entry, ':');
    const std::optional<Action> action = parse_action(parts.front());
    const bool for_all = parts.size() == 1 || parts.back() == "-1";
    const std::optional<std::size_t> thread = thread_named(parts.back());
    if (!action || parts.size() > 2 || (!for_all && !thread)) return std::string(kMalformed);
    for (std::size_t index = 0; index < actions.size(); ++index) {
      if (actions[index].kind == Action::kHold && (for_all || index == thread)) actions[index] = *action;
    }
  }
  state_ = State::kRunning;
  control_.resume(actions);
  if (death_) {
    report_death(*death_);
    return std::nullopt;
  }
  for (std::size_t index = 0; index < actions.size(); ++index) {
    if (actions[index].kind != Action::kStep || processors_[index]->can_run()) continue;
    tell(processors_[index]->name() + " is idle, so it cannot step");
    report_stop(*processors_[index], Signal::kInterrupt);
    break;
  }
  return std::nullopt;
}

}  // namespace vp::gdb
