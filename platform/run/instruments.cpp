#include "platform/run/instruments.h"

#include "platform/debug/gdb/debugger.h"
#include "platform/debug/timeline/timeline.h"
#include "platform/debug/trace/instruction_trace.h"
#include "platform/debug/wave/wave.h"
#include "platform/errata/errata_instrument.h"
#include "platform/series/series_recorder.h"

namespace vp {

std::vector<std::unique_ptr<Instrument>> make_instruments(const WatchedRun& run) {
  const DebugConfig& debug = run.plan.config.debug;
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
