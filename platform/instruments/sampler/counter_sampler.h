#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "platform/counters/allotment.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/instruments/sampler/wrapped_samples.h"
#include "platform/sim/simulation.h"

namespace vp {

inline constexpr const char* kCountersFile = "counters.csv";

/// Programs and reads the APMU's counters as a debugger would, at no cost in cycles, and streams counters.csv.
class CounterSampler final : public Instrument {
 public:
  explicit CounterSampler(Simulation& run);

  void start() override;
  Cycle due() const override;
  /// Needs to be called within 2^14 cycles: a counter may add 2^16 per cycle, and has 31 bits.
  void serve() override;
  void measure(RunResult& result) override;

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
