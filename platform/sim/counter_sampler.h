#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "platform/counters/allotment.h"
#include "platform/sim/run_config.h"
#include "platform/sim/wrapped_samples.h"
#include "platform/soc/soc.h"

namespace vp {

/// Programs and reads the APMU's counters as a debugger would, at no cost in cycles, and streams counters.csv.
class CounterSampler {
 public:
  /// Before the first cycle.
  CounterSampler(Soc& soc, const Allotment& allotment, const SampleConfig& config, const std::filesystem::path& file);

  /// The clock must stop when this many cycles have elapsed.
  Cycle due() const;
  /// Call whenever the clock has stopped, and within 2^14 cycles: a counter may add 2^16 per cycle, and has 31 bits.
  void serve();
  /// Writes the last row, and returns the warnings.
  std::vector<std::string> finish();
  std::map<std::string, std::uint64_t> wrapped_latencies() const { return wrapped_.totals(); }

 private:
  using Place = Allotment::Place;

  struct Column {
    /// Of the sample so far. An extreme has none until its first event.
    std::optional<std::uint64_t> value;
    Cycle cycles_counted = 0;
    /// The guest has overwritten its counter or slot, so the column stays empty.
    bool lost = false;
  };

  bool multiplexed() const { return allotment_.turns.size() > 1; }
  const Allotment::Turn& turn() const { return allotment_.turns[turn_]; }
  const CounterSpec& spec_of(const Place& place) const { return allotment_.specs[place.spec]; }
  void write_register(Address address, std::uint32_t value);
  void select_evu_events(const Allotment::Turn& turn);
  void start_turn();
  void stop_turn();
  void restart(const Place& place);
  void notice_overwrites();
  void collect();
  void write_row();

  Soc& soc_;
  const Allotment& allotment_;
  const SampleConfig& config_;
  Cycle guard_cycles_;
  std::filesystem::path path_;
  OutputFile file_;
  WrappedSamples wrapped_;

  std::vector<Column> columns_;
  std::array<std::uint32_t, VP_NUM_COUNTERS> last_values_{};
  /// What we last wrote to each configuration register.
  std::map<Address, std::uint32_t> written_;
  std::vector<std::string> warnings_;

  Cycle row_start_ = 0;
  Cycle collected_until_ = 0;
  std::size_t turn_ = 0;
  Cycle turn_end_ = 0;
  bool counting_ = false;
};

}  // namespace vp
