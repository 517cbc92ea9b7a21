#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/json.h"
#include "platform/guest/image.h"

namespace vp {

/// A run's `firmware`. register.cpp says what each field means.
struct FirmwareResult {
  std::uint64_t ispm_bytes = 0;
  std::uint64_t dspm_bytes = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t lost_log_entries = 0;
  std::vector<std::string> records{};
};
VP_JSON_FIELDS(FirmwareResult, ispm_bytes, dspm_bytes, stack_bytes, lost_log_entries, records)

/// A VP_METRIC: one number, or an array.
inline Json metric_json(const std::vector<std::uint32_t>& words) {
  return words.size() == 1 ? Json(words.front()) : Json(words);
}

/// The words of each VP_METRIC, by name.
std::map<std::string, std::size_t> metric_sizes(const Image& firmware);
/// A name for each word of a metric: "halts", or "debts[0]".
std::vector<std::string> metric_words(const std::string& name, std::size_t words);
/// Those of all its metrics.
std::vector<std::string> metric_names(const Image& firmware);

}  // namespace vp
