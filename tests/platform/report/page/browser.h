#pragma once

#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/file_descriptor.h"
#include "common/scratch_folder.h"

namespace vp {

/// Headless Chromium with one tab, driven through the DevTools protocol on a pipe. Throws if it does not answer.
class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Returns once the page has loaded.
  void open(const std::filesystem::path& file);
  /// The value of a JavaScript expression, or of the promise that it gives.
  nlohmann::json evaluate(const std::string& expression);
  /// As the user's mouse would, at a point with `x` and `y` in the window. Both wait until the page is drawn again.
  void hover(const nlohmann::json& point);
  void click(const nlohmann::json& point);

  /// Since open(): console messages, exceptions, and requests for anything but the page itself.
  const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();
  void note_event(const nlohmann::json& event);
  void send_mouse(const char* type, const nlohmann::json& point, const char* button);

  ScratchFolder profile_;
  pid_t pid_ = 0;
  FileDescriptor pipe_;
  std::string unread_;
  int calls_ = 0;
  std::string session_;
  std::string url_;
  std::vector<std::string> complaints_;
};

}  // namespace vp
