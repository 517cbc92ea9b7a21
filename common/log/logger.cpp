#include "common/log/logger.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <utility>

namespace vp {
namespace {

std::vector<Logger*>& loggers() {
  static std::vector<Logger*> all;
  return all;
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return spdlog::level::from_str(std::string(kLogLevelNames.at(static_cast<std::size_t>(level))));
}

}  // namespace

Logger::Logger(std::string block) : block_(std::move(block)) { loggers().push_back(this); }

Logger::~Logger() { std::erase(loggers(), this); }

void Logger::write(LogLevel level, std::uint64_t cycle, std::string_view message) const {
  if (output_) output_->log(spdlog_level(level), "cycle {}: {}", cycle, message);
}

void start_logs(const std::vector<LogSetting>& settings, const std::string& run) {
  for (const auto& [block, level] : settings) {
    bool found = false;
    for (Logger* logger : loggers()) {
      if (block != kAllBlocks && ('.' + logger->block_ + '.').find('.' + block + '.') == std::string::npos) continue;
      found = true;
      logger->level_ = level;
      logger->output_ = std::make_shared<spdlog::logger>(fmt::format("[{}] [{}]", run, logger->block_),
                                                         std::make_shared<spdlog::sinks::stderr_sink_st>());
      logger->output_->set_pattern("%n [%l] %v");
      logger->output_->set_level(spdlog_level(level));
    }
    if (!found) fmt::print(stderr, "[{}] [{}] has no log in this run\n", run, block);
  }
}

}  // namespace vp
