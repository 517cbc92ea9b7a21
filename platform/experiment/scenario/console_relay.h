#pragma once

#include <string>
#include <string_view>

namespace vp {

/// Turns the bytes of one run's UART into what is printed.
class ConsoleRelay {
 public:
  /// With no label, bytes pass unchanged and at once. With one, whole lines come out behind it, so that runs can mix.
  explicit ConsoleRelay(std::string label = {}) : label_(std::move(label)) {}

  std::string pass(std::string_view bytes);
  /// Ends the last line, if the guest left it open.
  std::string finish();

 private:
  std::string label_;
  std::string held_;
  bool line_open_ = false;
};

}  // namespace vp
