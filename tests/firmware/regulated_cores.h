#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/sim/run_config.h"
#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {

/// A regulator's real firmware on the real APMU, with four random stand-ins for the cores. They obey vp/halt.h after a
/// random delay, and keep their own record of what they spent.
class RegulatedCores : public ApmuBench {
 public:
  /// A stand-in makes at most one read in this many cycles, with any of the requests that a read can cause.
  static constexpr Cycle kStep = 16;

  enum class Demand { kNone, kBursts, kGreedy };

  struct Read {
    Cycle cycle = 0;
    std::int64_t tokens = 0;
  };

  struct Core {
    Demand demand = Demand::kBursts;
    bool in_burst = true;
    /// When it will answer the command that it has seen.
    std::optional<Cycle> answer_at;
    std::optional<Cycle> halted_since;
    unsigned halts = 0;
    Cycle longest_halt = 0;
    /// Commands that it saw and that were gone, or changed, when it answered; or that repeated the last.
    unsigned broken_handshakes = 0;
    std::uint32_t command = 0;
    std::vector<Read> reads;

    std::int64_t spent(Cycle from, Cycle to) const;
  };

  /// A core answers a command within `longest_delay` cycles of seeing it.
  RegulatedCores(const RunConfig& config, unsigned seed, Cycle longest_delay);

  void run_for(Cycle cycles);
  /// The LLC reads that the firmware logged for the period that ended with this poll.
  std::uint32_t logged_reads(std::size_t poll, unsigned core) const;

  std::array<Core, VP_NUM_CORES> cores;
  std::vector<VpPoll> polls;

 private:
  void obey(unsigned index);
  void request(unsigned index);
  void drain();
  bool one_in(unsigned n) { return random_() % n == 0; }

  std::array<std::uint32_t, VP_NUM_COSTS> weights_;
  std::mt19937 random_;
  Cycle longest_delay_;
  Address ring_ = 0;
};

/// Four cores with a quarter of the peak each.
RunConfig regulated_by(const std::string& firmware);

}  // namespace vp::test
