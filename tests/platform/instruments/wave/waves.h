#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/bus/cycle.h"

namespace vp::test {

/// An FST file as GTKWave's fst2vcd reads it. Names begin below "soc" and have no range.
class Waves {
 public:
  /// Nothing if the signal floats. Of a wider signal, the low 64 bits.
  using Value = std::optional<std::uint64_t>;

  /// Keeps the values of the signals for which `wanted` is true, or of all.
  explicit Waves(const std::filesystem::path& file, const std::function<bool(const std::string&)>& wanted = {});

  Cycle from() const { return from_; }
  Cycle to() const { return to_; }
  /// With each one's range.
  const std::map<std::string, std::string>& names() const { return ranges_; }

  Value at(const std::string& name, Cycle cycle, unsigned picoseconds = 0) const;
  /// Those in which all of these signals are 1.
  std::vector<Cycle> cycles_with(const std::vector<std::string>& names) const;
  /// A signal's values in those cycles.
  std::vector<Value> values(const std::string& name, const std::vector<Cycle>& cycles) const;

 private:
  Cycle from_ = kNever;
  Cycle to_ = 0;
  std::map<std::string, std::string> ranges_;
  std::map<std::string, std::string> codes_;
  /// By code and time.
  std::unordered_map<std::string, std::map<std::uint64_t, Value>> changes_;
};

}  // namespace vp::test
