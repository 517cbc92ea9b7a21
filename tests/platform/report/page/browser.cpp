#include "tests/platform/report/page/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <stdexcept>

namespace vp {

using nlohmann::json;

Browser::Browser() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw std::runtime_error("no pipe");
  pipe_ = FileDescriptor(ends[0]);
  const std::string profile = profile_.path();
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("no process");
  if (pid_ == 0) {
    setpgid(0, 0);
    // Chromium reads commands from descriptor 3, and answers on 4.
    const int theirs = fcntl(ends[1], F_DUPFD_CLOEXEC, 5);
    for (const int number : {3, 4}) dup2(theirs, number);
    for (const int number : {STDOUT_FILENO, STDERR_FILENO}) dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), number);
    for (const char* variable : {"HOME", "TMPDIR"}) setenv(variable, profile.c_str(), 1);
    // Its sandbox cannot start in a container. No host resolves, so its own services stay off the network too.
    execlp("chromium", "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
           "--disable-background-networking", "--disable-extensions", "--host-resolver-rules=MAP * ~NOTFOUND",
           "--window-size=1280,900", ("--user-data-dir=" + profile).c_str(), nullptr);
    _exit(127);
  }
  close(ends[1]);
  const json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
  for (const char* method : {"Page.enable", "Runtime.enable", "Network.enable", "Log.enable"}) call(method);
}

Browser::~Browser() {
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Browser::open(const std::filesystem::path& file) {
  url_ = "file://" + std::filesystem::absolute(file).string();
  complaints_.clear();
  const json answer = call("Page.navigate", {{"url", url_}});
  if (answer.contains("errorText")) throw std::runtime_error(url_ + ": " + answer.dump());
  evaluate(
      "new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))");
}

json Browser::evaluate(const std::string& expression) {
  const json answer =
      call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (answer.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + answer.dump());
  return answer.at("result").value("value", json());
}

void Browser::hover(const json& point) { send_mouse("mouseMoved", point, "none"); }

void Browser::click(const json& point) {
  for (const char* type : {"mousePressed", "mouseReleased"}) send_mouse(type, point, "left");
}

void Browser::send_mouse(const char* type, const json& point, const char* button) {
  call("Input.dispatchMouseEvent",
       {{"type", type}, {"x", point.at("x")}, {"y", point.at("y")}, {"button", button}, {"clickCount", 1}});
  evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

json Browser::call(const std::string& method, const json& parameters) {
  json command = {{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string bytes = command.dump() + '\0';
  static_cast<void>(send(pipe_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));  // A failure shows as no answer.
  for (json message = receive();; message = receive()) {
    if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
    if (message.contains("id")) return message.at("result");
    note_event(message);
  }
}

json Browser::receive() {
  constexpr int kLongestSilenceMs = 120'000;
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 4096> piece{};
    pollfd waiting{pipe_.get(), POLLIN, 0};
    const ssize_t size = poll(&waiting, 1, kLongestSilenceMs) > 0 ? read(pipe_.get(), piece.data(), piece.size()) : 0;
    if (size <= 0) throw std::runtime_error("Chromium does not answer; 'scripts/setup test' installs it");
    unread_.append(piece.data(), static_cast<std::size_t>(size));
  }
  json message = json::parse(unread_.c_str());
  unread_.erase(0, unread_.find('\0') + 1);
  return message;
}

void Browser::note_event(const json& event) {
  const std::string method = event.at("method");
  if (method == "Page.javascriptDialogOpening") throw std::runtime_error("the page opened a dialog: " + event.dump());
  if (method == "Network.requestWillBeSent") {
    const std::string url = event.at("params").at("request").at("url");
    if (url != url_ && !url.starts_with("data:")) complaints_.push_back("a request for " + url);
  } else if (method == "Runtime.consoleAPICalled" || method == "Runtime.exceptionThrown" ||
             method == "Log.entryAdded") {
    complaints_.push_back(event.dump());
  }
}

}  // namespace vp
