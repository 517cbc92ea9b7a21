#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/log/logger.h"
#include "models/bus/cycle.h"

namespace vp {

/// The cycles from `from` up to, and without, `to`.
struct CycleWindow {
  Cycle from = 0;
  Cycle to = kNever;

  bool contains(Cycle cycle) const { return cycle >= from && cycle < to; }
};

/// How a run is watched. None of it changes a cycle, but for what the user types.
struct DebugConfig {
  /// 0 for any free port.
  std::optional<std::uint16_t> gdb_port;
  std::optional<std::uint16_t> gdb_pe_port;
  std::optional<CycleWindow> trace;
  std::optional<CycleWindow> timeline;
  std::optional<CycleWindow> wave;
  std::vector<LogSetting> log{};
  /// What the lines of the log begin with.
  std::string run_name{};
  /// The UART receives standard input.
  bool console = false;

  bool has_debugger() const { return gdb_port || gdb_pe_port; }
  bool is_interactive() const { return has_debugger() || console; }
  /// An earlier result cannot stand in for the run.
  bool must_simulate() const { return is_interactive() || !log.empty(); }
};

}  // namespace vp
