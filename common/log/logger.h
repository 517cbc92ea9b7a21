#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): its header is slow to compile.
}

namespace vp {

/// Each level shows what those before it show.
enum class LogLevel { kOff, kWarn, kInfo, kDebug };
inline constexpr std::array<std::string_view, 4> kLogLevelNames = {"off", "warn", "info", "debug"};

/// For kAllBlocks, or for each block with this part in its name: "timer" is one of "plugins.timer.registers".
struct LogSetting {
  std::string block;
  LogLevel level = LogLevel::kOff;
};
inline constexpr std::string_view kAllBlocks = "all";

/// One block's log, on standard error. It is off until start_logs().
class Logger {
 public:
  explicit Logger(std::string block);
  Logger(const Logger&) = delete;
  Logger& operator=(const Logger&) = delete;
  ~Logger();

  /// Ask before building a message.
  bool shows(LogLevel level) const { return level <= level_; }
  void write(LogLevel level, std::uint64_t cycle, std::string_view message) const;

 private:
  friend void start_logs(const std::vector<LogSetting>& settings, const std::string& run);

  std::string block_;
  LogLevel level_ = LogLevel::kOff;
  std::shared_ptr<spdlog::logger> output_;
};

/// Sets the levels of the loggers that exist; a later setting wins. Each line begins with `run`, and is written at
/// once, so that processes can share standard error.
void start_logs(const std::vector<LogSetting>& settings, const std::string& run);

}  // namespace vp
