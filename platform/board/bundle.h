#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/board/description.h"
#include "platform/sim/run.h"
#include "platform/sim/run_plan.h"

namespace vp::board {

/// Where firmware/export/bundle/example.ld puts the workload of a hart.
Address workload_base(unsigned hart);

/// Words for consecutive addresses.
struct Block {
  Address address = 0;
  std::vector<std::uint32_t> words{};
};

/// One run, built for the board.
struct Bundle {
  /// Its notices and declarations. The plan below is a copy, with the recorder's orders filled in.
  PreparedRun prepared;
  RunPlan plan{};
  Description description{};
  /// The settings of the counters and EVU slots that no firmware makes.
  std::vector<Block> registers{};
  bool has_example = false;
  /// What the logs have room for.
  std::vector<std::string> capacities{};
};

/// Throws InputError if the board cannot do what the run asks for.
Bundle plan_bundle(const Scenario& scenario, const ResolvedRun& run, bool with_recorder);

/// Every bundle has this file.
inline constexpr std::string_view kBundleSource = "vp_bundle.c";

/// The content of each file, by its path in the bundle. `command` is what made it.
std::map<std::string, std::string> bundle_files(const Bundle& bundle, const std::string& command);

}  // namespace vp::board
