#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/scenario/experiment.h"
#include "platform/sim/firmware.h"

namespace vp::board {

/// All that it takes to decode a dump. A bundle carries it, and prints it as part of each.
struct Description {
  std::string scenario;
  std::string scenario_description{};
  std::string baseline{};
  std::vector<Variation> variations{};
  std::vector<Expectation> expectations{};

  std::string run{};
  /// Its keys, as the text of a JSON object.
  std::string config{};
  unsigned victim = 0;
  RegulatorConfig regulator{};
  std::array<std::int64_t, VP_BOARD_CORES> budgets{};
  /// Counters 4 to 19 count the cores' requests, and nothing clears them.
  bool counts_requests = false;
  bool has_recorder = false;
  bool records_polls = false;
  std::vector<std::string> sampled_counters{};

  std::optional<FirmwareSize> firmware{};
  /// Each with its number of words.
  std::map<std::string, std::uint32_t> metrics{};
  /// The log's formats, and the strings that they may print, by address.
  std::string log_formats{};
  std::map<std::uint32_t, std::string> strings{};
  std::optional<ProfilePlan> profile{};
};

/// What the scenario and the keys say.
Description describe(const Scenario& scenario, const ResolvedRun& run);

std::vector<std::uint32_t> encode(const Description& description);
/// None if the words are not one.
std::optional<Description> decode_description(std::span<const std::uint32_t> words);

}  // namespace vp::board
