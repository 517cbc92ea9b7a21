#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.h"
#include "platform/sim/run_config.h"

namespace vp {

inline constexpr std::string_view kProfileOnPe = "pe";
inline constexpr std::string_view kProfileByHooks = "instrument";
inline constexpr std::string_view kProfileByTraps = "trap";
inline constexpr std::string_view kProfileByUprobes = "uprobe";
inline constexpr std::array kProfileMethods = {kProfileOnPe, kProfileByHooks, kProfileByTraps, kProfileByUprobes};
inline constexpr std::string_view kVictimCore = "victim";
inline constexpr std::array<std::string_view, 5> kProfiledCores = {kVictimCore, "0", "1", "2", "3"};

struct ProfileConfig {
  /// Each may be several names with commas between them.
  std::vector<std::string> functions;
  /// A core's number, or kVictimCore.
  std::string core{kVictimCore};
  std::string method{kProfileOnPe};

  /// One by one, and each once.
  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const std::string& list : functions) {
      for (const std::string_view piece : split(list, ',')) {
        const std::string name(trim(piece));
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
    return names;
  }
  bool on_pe() const { return !functions.empty() && method == kProfileOnPe; }
  bool on_core() const { return !functions.empty() && method != kProfileOnPe; }
};

inline unsigned profiled_core(const RunConfig& config) {
  const std::string& core = config.part<ProfileConfig>().core;
  return core == kVictimCore ? config.victim() : std::stoul(core);
}

}  // namespace vp
