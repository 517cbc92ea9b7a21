#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/sim/run_result.h"

namespace vp {

/// The clock stops at least this often, and as much more often as the APMU's is faster.
inline constexpr Cycle kStopCycles = 2048;

/// Why a run is over.
struct Ending {
  RunStatus status;
  std::string headline{};
  /// The headline is the cause, and not merely a sign of trouble as a hang is. It also counts if the guest has exited.
  bool is_fault = true;
};

/// Watches a run. It is made before elaboration, so it can add observers; all else is called between cycles.
class Instrument {
 public:
  virtual ~Instrument() = default;

  /// Everything is loaded, and cycle 0 is next.
  virtual void start() {}
  /// The clock is to stop once this many cycles have elapsed. It must be in the future.
  virtual Cycle due() const { return kNever; }
  /// Each time that the clock has stopped, for whatever reason.
  virtual void serve() {}
  /// After that: why the run cannot go on. A fault comes first, and of two the later instrument's.
  virtual std::optional<Ending> verdict() const { return std::nullopt; }
  /// The last cycle that counts has passed, and `result` has the cores' tallies. This is the time to add figures.
  virtual void measure(RunResult& /*result*/) {}
  /// Adds to the diagnosis of a run that is cut short.
  virtual void explain(const Ending& /*ending*/, std::vector<std::string>& /*lines*/) const {}
  /// The last stores have been performed, in cycles that do not count, and `result` has its status.
  virtual void finish(RunResult& /*result*/) {}
};

}  // namespace vp
