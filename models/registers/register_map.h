#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/log/logger.h"
#include "models/bus/word_port.h"
#include "models/registers/register.h"

namespace vp {

/// A block's register table, and the log of the accesses to it.
class RegisterMap {
 public:
  struct Place {
    const Register& row;
    /// Which of the row's registers, and how far into it.
    unsigned index;
    Address byte;
  };

  explicit RegisterMap(std::string block, std::vector<Register> rows = {})
      : logger_(std::move(block)), rows_(std::move(rows)) {}

  void add(Register row) { rows_.push_back(std::move(row)); }
  /// The register at `offset`. It does not permit the access only if none there does.
  std::optional<Place> find(Address offset, bool write) const;

  /// For each word that the bus has served, at `offset` in the table. An access that no register takes is a warning,
  /// any other write is shown at the level info, and a read at debug.
  void log(Address offset, const WordAccess& access, std::uint32_t read_data, Cycle now) const {
    if (logger_.shows(LogLevel::kWarn)) [[unlikely]] {
      write_log(offset, access, read_data, now);
    }
  }
  const Logger& logger() const { return logger_; }

 private:
  void write_log(Address offset, WordAccess access, std::uint32_t read_data, Cycle now) const;

  Logger logger_;
  std::vector<Register> rows_;
};

}  // namespace vp
