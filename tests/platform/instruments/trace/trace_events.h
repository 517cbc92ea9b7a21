#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "models/bus/cycle.h"

namespace vp::test {

/// A file in the Trace Event Format, by "process/thread" and "process/counter".
struct TraceEvents {
  struct Slice {
    /// The names from the outermost slice to this one, with '>' between.
    std::string path;
    Cycle begin = 0;
    Cycle end = 0;
    std::string outcome{};
    bool operator==(const Slice&) const = default;
  };

  /// Throws at anything that the format does not allow, or that a viewer could read in two ways.
  explicit TraceEvents(const std::string& text);

  std::vector<std::string> paths(const std::string& track) const;
  std::vector<Slice> with_path(const std::string& track, const std::string& path) const;

  /// In the order in which they begin.
  std::map<std::string, std::vector<Slice>> slices;
  std::map<std::string, std::map<Cycle, double>> counters;
};

inline void PrintTo(const TraceEvents::Slice& slice, std::ostream* stream) {
  *stream << slice.path << ' ' << slice.begin << ':' << slice.end << ' ' << slice.outcome;
}

}  // namespace vp::test
