#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {

/// The regulation study in small. Axes may follow.
inline const std::string kSmallBase = R"(format = 1
fidelity = "fast"
llc.sets = 32
stressor.mm_bytes = 32768
disparity = { width = 16, height = 12, levels = 2 }
core0 = { program = "disparity", ways = "0-7" }
core1 = { program = "mm_rw", share = 25, ways = "8-11" }
pe.firmware = "token_bucket"
)";

/// Four points, which share two baselines.
inline const std::string kSmallSweep = kSmallBase + R"(
[[axis]]
key = "regulator.period"
values = [1000, 2000]
[[axis]]
key = "core1.share"
values = [25, 37.5]
)";

/// Two points whose guests never end.
inline constexpr const char* kEndlessSweep = R"(format = 1
fidelity = "fast"
baseline = false
core0.program = "mm_r"
max_cycles = 1_000_000_000_000
[[axis]]
key = "dram.read_cycles"
values = [6, 7]
)";

/// Runs the real program.
class WithSweeps : public InScratchFolder {
 protected:
  /// The sweep in s.toml, with its results and its own cache in `folder`.
  static std::vector<std::string> arguments(const std::string& folder, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"sweep", "s.toml", "--out", folder, "--cache", folder + "/cache"});
    return more;
  }
  static Exited sweep(const std::string& folder, std::vector<std::string> more = {}) {
    return VpProcess(arguments(folder, std::move(more))).wait();
  }

  /// False if it is not so within a minute.
  template <typename Condition>
  static bool eventually(const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
  }
};

}  // namespace vp
