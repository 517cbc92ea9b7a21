#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "platform/counters/counter_spec.h"
#include "platform/soc/latency_wraps.h"
#include "platform/soc/soc.h"

namespace vp {

/// Counts the latencies that had wrapped when the sampled counters took them. The APMU itself cannot tell.
class WrappedSamples {
 public:
  WrappedSamples(Soc& soc, const std::vector<CounterSpec>& specs);

  /// Puts into `row` those that have reached the APMU by now, if their counter, by its index, has been counting.
  void collect(std::uint64_t row, const std::function<bool(std::size_t)>& is_counting);
  /// By counter, for those that have any.
  std::map<std::string, std::uint64_t> totals() const;
  /// Gives each of those a further column in the finished file, with the number in each row.
  void mark(const std::filesystem::path& csv) const;
  std::vector<std::string> warnings() const;

 private:
  void watch(std::size_t index);

  Soc& soc_;
  const std::vector<CounterSpec>& specs_;
  std::list<LatencyWraps> links_;
  /// Counters, by when the packet will have been counted.
  std::multimap<Cycle, std::size_t> in_flight_;
  /// By the counter's name, and then by row.
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> counts_;
};

}  // namespace vp
