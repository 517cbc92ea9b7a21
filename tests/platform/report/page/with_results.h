#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {

/// The regulation study in small, with a profile and a model that the stressor's run refutes.
inline constexpr const char* kSmallStudy = R"(format = 1
llc.sets = 32
stressor = { llc_bytes = 4096, mm_bytes = 49152 }
disparity = { width = 16, height = 12, levels = 4 }
core0 = { program = "disparity", share = 25, ways = "0-7" }
core1 = { share = 10, ways = "8-11" }
[runs.solo]
profile.functions = ["computeSAD", "finalSAD"]
[runs.contended]
core1.program = "mm_rw"
sample.cycles = 2000
[runs.regulated]
core1.program = "mm_rw"
pe.firmware = "token_bucket"
[counters]
reads = { port = "spu1", event = "read_request" }
writes = { port = "spu1", event = "write_request" }
[[validate]]
model = "two_writes.fdl"
[[variation]]
name = "Unregulated"
run = "contended"
over = "solo"
[[variation]]
name = "Regulated"
run = "regulated"
over = "solo"
)";

inline constexpr const char* kTwoWrites = "FLOW { incr reads; incr writes; incr writes; done; }";

class WithResults : public InScratchFolder {
 protected:
  static Exited vp(std::vector<std::string> arguments) { return VpProcess(std::move(arguments)).wait(); }
  static nlohmann::json read_json(const std::filesystem::path& file) { return nlohmann::json::parse(read(file)); }

  /// Into the folder `o`.
  static Exited run_study() {
    write("study.toml", kSmallStudy);
    write("two_writes.fdl", kTwoWrites);
    return vp({"--scenario", "study.toml", "--fidelity", "fast", "--out", "o"});
  }

  /// As a board's log is decoded: no cycles, no cores, and hardly any results.
  static void write_bare_folder(const std::string& log) {
    write("o/results.json", R"({"format": 1, "runs": {"board": {}}})");
    write("o/board/regulator.csv", log);
  }
};

}  // namespace vp
