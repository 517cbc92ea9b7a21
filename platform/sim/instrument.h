#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "platform/sim/run_plan.h"
#include "platform/sim/run_result.h"

namespace vp {

class Soc;

struct WatchedRun {
  Soc& soc;
  const RunPlan& plan;
  /// Where the run's files go.
  std::filesystem::path folder;
  /// Prints what the UART has sent so far. Like the next two, it may be called inside a cycle.
  std::function<void()> show_console{};
  /// Stops the clock, and ends the run as the cycle limit does, with this headline.
  std::function<void(std::string)> end_run{};
  /// The user wants the run to stop, so do not keep it waiting.
  std::function<bool()> interrupted{};
};

/// Watches a run and changes none of its cycles. It is made before elaboration, so it can add observers.
class Instrument {
 public:
  virtual ~Instrument() = default;

  /// Everything is loaded, and cycle 0 is next.
  virtual void start() {}
  /// The clock is to stop once this many cycles have elapsed. It must be in the future.
  virtual Cycle due() const { return kNever; }
  /// Each time that the clock has stopped, for whatever reason: at least every few thousand cycles.
  virtual void serve() {}
  /// The run has ended, as `result` says. Its last stores are performed before this, in cycles that do not count.
  virtual void finish(RunResult& /*result*/) {}
};

}  // namespace vp
