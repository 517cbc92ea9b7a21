#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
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

/// The whole message, in a compiler's style: where, the cause, the excerpt, the notes and the hint.
std::string format_error(const InputError& error);

struct SourceFile {
  std::string path;
  /// UTF-8 with plain line feeds.
  std::string text;
};

/// Where the user wrote something: a span of one line in a file, or else an option on the command line.
struct Origin {
  std::shared_ptr<const SourceFile> file{};
  /// Both count from 1, the column in characters. Line 0 stands for the file as a whole.
  std::size_t line = 0;
  std::size_t column = 1;
  std::size_t length = 1;
  /// Such as "--set llc.ways=3".
  std::string option{};

  /// The whole line; empty if this is not in a file.
  std::string_view line_text() const;

  /// Throws an InputError that points here.
  [[noreturn]] void fail(const std::string& cause, std::string hint, std::vector<std::string> notes = {}) const;
};

}  // namespace vp
