#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace vp {

/// A user's mistake: exit code 2. Anything else that is thrown is a fault of ours.
class InputError : public std::runtime_error {
 public:
  struct Details {
    /// "file" or "file:line:column"; empty if no file is at fault.
    std::string where{};
    /// The offending line with a caret under it, ready to print.
    std::string excerpt{};
    std::vector<std::string> notes{};
    /// What to do about it.
    std::string hint{};
  };

  InputError(const std::string& cause, Details details) : runtime_error(cause), details_(std::move(details)) {}
  const Details& details() const { return details_; }

 private:
  Details details_;
};

}  // namespace vp
