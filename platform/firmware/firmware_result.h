#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vp {

struct FirmwareResult {
  std::uint64_t ispm_bytes = 0;
  /// Without the stack.
  std::uint64_t dspm_bytes = 0;
  /// The deepest that it went; 0 unless the firmware has our start-up code.
  std::uint64_t stack_bytes = 0;
  std::uint64_t lost_log_entries = 0;
  /// The names of its VP_RECORDs, each of which has a CSV file.
  std::vector<std::string> records{};
};

template <typename Visit>
void visit_fields(FirmwareResult& firmware, const Visit& visit) {
  visit("ispm_bytes", firmware.ispm_bytes);
  visit("dspm_bytes", firmware.dspm_bytes);
  visit("stack_bytes", firmware.stack_bytes);
  visit("lost_log_entries", firmware.lost_log_entries);
  visit("records", firmware.records);
}

/// A VP_METRIC: one number, or an array.
struct FirmwareMetric {
  std::vector<std::uint32_t> words;
};
using FirmwareMetrics = std::map<std::string, FirmwareMetric>;

}  // namespace vp
