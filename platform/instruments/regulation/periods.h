#pragma once

#include <array>
#include <cstdint>

#include "common/json.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "models/bus/cycle.h"

namespace vp {

/// What a regulator logged of one core in one poll.
struct PollRow {
  /// Since the poll before.
  std::array<std::uint32_t, VP_NUM_COSTS> requests{};
  std::int64_t level = 0;
  std::uint32_t decision = VP_DECISION_NONE;
};

inline constexpr std::array kPeriodKinds = {"full", "after_halt", "halted", "after_resume"};
/// In the order of vp/regulator_log.h.
inline constexpr std::array kRequestKinds = {"llc_reads", "llc_writes", "mem_reads", "mem_writes"};

/// One core's mean requests in the polling periods that lie wholly in the measured region, by what the regulator had
/// last told the core when the period began.
class Periods {
 public:
  /// As far as is known before the next row. `to` is kNever while the region is open, and it may open again.
  void measure(Cycle from, Cycle to);
  void add(Cycle ended, const PollRow& row);
  /// As in results.json.
  Json means() const;

 private:
  enum Kind { kFull, kAfterHalt, kHalted, kAfterResume };
  struct Sums {
    std::uint64_t count = 0;
    std::array<std::uint64_t, VP_NUM_COSTS> requests{};
  };

  Cycle from_ = 0;
  Cycle to_ = kNever;
  /// Of the periods since `from_`, and of those among them that had ended by `to_`.
  std::array<Sums, kPeriodKinds.size()> since_start_{};
  std::array<Sums, kPeriodKinds.size()> measured_{};
  Kind kind_ = kFull;
  Cycle began_ = 0;
};

}  // namespace vp
