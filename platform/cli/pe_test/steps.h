#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "platform/cli/pe_test/bench.h"
#include "platform/guest/image.h"
#include "platform/sim/run_config.h"

// The steps of `vp pe-test`: set the firmware up, and play the events to it.

namespace vp::pe_test {

/// The command line, as it was typed.
struct Options {
  /// pe.firmware, and then pe.sources.
  std::vector<std::string> firmware;
  std::string events;
  std::vector<std::string> assignments;
  std::vector<std::string> idle_cores;
  std::optional<std::string> expect;
  std::optional<std::string> scenario;
  std::optional<std::string> run;
  std::optional<std::string> sample_cycles;
  std::optional<std::string> reaction_cycles;
  std::optional<std::string> fidelity;
  bool no_check = false;
};

/// All but the events.
struct Setup {
  RunConfig config;
  StandInConfig stand_ins;
  /// With its parameters set.
  Image firmware;
  std::vector<std::string> notices{};
};

/// Resolves the keys and builds the firmware, as a run does. Throws InputError.
Setup make_setup(const Options& options, bool has_rtl);

/// What the firmware did.
struct Outcome {
  std::vector<Decision> decisions;
  /// In each cycle that a check names, and in the last.
  std::map<Cycle, std::map<std::string, std::uint32_t>> metrics;
  /// Why the test was cut short.
  std::optional<std::string> fault;
  std::vector<std::string> warnings;
};

/// Runs the firmware on the test's events, and prints its log, decisions, records and metrics. Once per process.
Outcome play(const Setup& setup, const TestCase& test, std::ostream& out);

}  // namespace vp::pe_test
