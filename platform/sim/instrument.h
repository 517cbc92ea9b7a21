#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/run_result.h"

namespace vp {

class Archive;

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

  /// After elaboration: true if it has given the SoC its first state, in place of the plan's images and firmware.
  virtual bool load() { return false; }
  /// Everything is loaded, and cycle 0 is next.
  virtual void start() {}
  /// The clock is to stop once this many cycles have elapsed. It must be in the future.
  virtual Cycle due() const { return kNever; }
  /// What the UART has sent since the last call.
  virtual void read_console(std::string_view /*text*/) {}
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

  /// After each cycle, while the run is brought to rest to be saved: begins nothing new, and returns whether nothing
  /// is under way.
  virtual bool come_to_rest() { return true; }
  /// Saves what the rest of the run depends on, in parts of its own, or restores it before start(). Figures need not be
  /// kept. Throws InputError if it cannot be saved.
  virtual void serialize(Archive& /*archive*/) {}
};

}  // namespace vp
