#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "common/csv.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"
#include "models/monitor/clock_ratio.h"
#include "platform/counters/counter_spec.h"
#include "platform/soc/topology.h"

// What an events file says: the events to play, and what the firmware should make of them.

namespace vp::pe_test {

/// The range of the PE's 32-bit timers.
inline constexpr Cycle kLastCycle = std::numeric_limits<std::uint32_t>::max();
/// What a request's packet carries unless the file says otherwise.
inline constexpr std::uint32_t kRequestBytes = 64;

/// The source of an event that names none: machine mode on an EVU, data on a core's SPU, and core 0 in front of DRAM.
inline unsigned usual_source(const EventPort& port) { return port.core ? port.sources.back().second : 0; }

/// Both ends are included.
struct Span {
  Cycle from = 0;
  Cycle to = 0;

  Cycle length() const { return to - from + 1; }
  bool holds(Cycle cycle) const { return from <= cycle && cycle <= to; }
};

/// Like events, spread evenly over a span.
struct Burst {
  Span span;
  std::uint64_t count = 0;
  unsigned port = 0;
  /// An SPU's event ID, or an EVU's event code.
  unsigned event = 0;
  unsigned source = 0;
  /// A request's bytes, a response's latency, or a milestone's number.
  std::uint32_t value = 0;
};

enum class Command { kHalt, kResume };
inline const char* word_for(Command command) { return command == Command::kHalt ? "halt" : "resume"; }

struct Decision {
  /// When the core's interrupt line rose.
  Cycle cycle = 0;
  unsigned core = 0;
  Command command = Command::kHalt;
};

struct DecisionCheck {
  /// "file:line".
  std::string where;
  Span span;
  unsigned core = 0;
  /// None: any decisions are allowed, and none is needed.
  std::optional<Command> command{};
};

struct MetricCheck {
  std::string where;
  /// None for the end of the test.
  std::optional<Cycle> cycle{};
  /// Such as "halts" or "polls[2]".
  std::string metric{};
  std::string relation{};
  std::uint32_t bound = 0;
};

struct TestCase {
  std::vector<Burst> bursts;
  std::vector<DecisionCheck> decisions;
  std::vector<MetricCheck> metrics;
  /// When each core says that it has its halt handler.
  std::array<Cycle, VP_BOARD_CORES> ready_from{};
  Cycle last_cycle = 0;
  /// False for a recording that says nothing of decisions.
  bool checks_decisions = true;
  std::vector<std::string> notices;
};

const std::vector<std::string>& script_columns();

/// Adds a script's events and checks to `test`. `metrics` names each word that the firmware declares. Unless the script
/// has an end, the test lasts for `tail` cycles after the last one that it names.
void read_script(CsvReader& csv, const std::vector<std::string>& metrics, Cycle tail, TestCase& test);

// The files that a run writes, as tests.

/// Each poll's requests become events before that poll, and its decision a check.
TestCase read_regulator_log(CsvReader& csv, ClockRatio pe_clock);

/// The rows of a counters.csv that sampled `counters` every `sample_cycles`.
TestCase read_samples(CsvReader& csv, const std::vector<CounterSpec>& counters, Cycle sample_cycles);

}  // namespace vp::pe_test
