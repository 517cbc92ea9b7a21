#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/series/binned_series.h"

namespace vp::page {

/// What the report plots of one field of a VP_RECORD. Its size does not grow with the number of rows.
struct RecordField {
  std::string record;
  std::string name;
  /// By core, if the record has a field `core` that holds cores' numbers. Otherwise there is one, without a key.
  std::map<std::optional<unsigned>, BinnedSeries> series{};
};

/// Each value holds until the next row, or until `end`. Throws InputError.
std::vector<RecordField> read_record(const std::filesystem::path& file, Cycle end);

}  // namespace vp::page
