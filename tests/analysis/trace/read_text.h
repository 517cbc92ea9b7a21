#pragma once

#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "analysis/trace/read_trace.h"
#include "common/input_error.h"

namespace vp::cone {

using Rows = std::vector<std::vector<std::optional<std::uint64_t>>>;
using Names = std::vector<std::string>;

inline constexpr std::nullopt_t kGap = std::nullopt;

struct Trace {
  Rows rows;
  TraceInfo info;
  /// One to a line.
  std::string warnings;
};

inline Trace read_text(const std::string& text, const Names& counters = {"a", "b"}, const Names& map = {}) {
  Trace trace;
  std::istringstream bytes(text);
  trace.info = read_trace(bytes, "data", counters, parse_event_map(map, counters),
                          [&](Sample sample) { trace.rows.emplace_back(sample.begin(), sample.end()); });
  for (const std::string& warning : trace.info.warnings) trace.warnings += warning + '\n';
  return trace;
}

/// The whole message.
inline std::string refusal(const std::string& text, const Names& counters = {"a", "b"}, const Names& map = {}) {
  try {
    return "it was read as " + testing::PrintToString(read_text(text, counters, map).rows);
  } catch (const InputError& error) {
    return format_error(error);
  }
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace vp::cone
