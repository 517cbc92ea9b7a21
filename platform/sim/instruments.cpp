#include "platform/sim/instruments.h"

#include "platform/instruments/errata/errata_instrument.h"
#include "platform/instruments/gdb/debugger.h"
#include "platform/instruments/series/series_recorder.h"
#include "platform/instruments/timeline/timeline.h"
#include "platform/instruments/trace/instruction_trace.h"
#include "platform/instruments/wave/wave.h"

namespace vp {

std::vector<std::unique_ptr<Instrument>> make_instruments(const WatchedRun& run) {
  const DebugConfig& debug = run.plan.config.debug;
  start_logs(debug.log, debug.run_name);
  std::vector<std::unique_ptr<Instrument>> instruments;
  instruments.push_back(make_series_recorder(run));
  instruments.push_back(make_errata_instrument(run));
  if (debug.trace) instruments.push_back(make_instruction_trace(run));
  if (debug.timeline) instruments.push_back(make_timeline(run));
  if (debug.wave) instruments.push_back(make_wave(run));
  // Last, so that the files are whole while a debugger looks at how the run ended.
  if (debug.has_debugger()) instruments.push_back(make_debugger(run));
  return instruments;
}

}  // namespace vp
