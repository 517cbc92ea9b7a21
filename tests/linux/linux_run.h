#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/digest.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"
#include "tests/support/vp_process.h"

namespace vp {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

inline const std::string kLinuxGuests = VP_SOURCE_DIR "/tests/linux/guests/";

/// vp, run to its end.
struct VpRun {
  explicit VpRun(Words arguments) { run(std::move(arguments)); }

  std::string file(const std::string& name, const char* run = "main") const { return read_bytes(out / run / name); }
  std::string console(const char* run = "main") const { return file("console.txt", run); }

  ScratchFolder folder;
  std::filesystem::path out = folder.path() / "out";
  Exited exited;
  json runs;

 protected:
  VpRun() = default;
  void run(Words arguments) {
    arguments.insert(arguments.end(), {"--out", out});
    exited = VpProcess(arguments).wait();
    if (exited.code != 2) runs = json::parse(read_bytes(out / "results.json")).at("runs");
  }
};

/// The same for a scenario with Linux on `fast`, and these further lines. Its one run is `main`.
struct LinuxRun : VpRun {
  explicit LinuxRun(const std::string& lines, Words arguments = {}) {
    const std::filesystem::path scenario = folder.path() / "scenario.toml";
    write_whole_file(scenario, "format = 1\nfidelity = 'fast'\nboot.mode = 'linux'\nmax_cycles = 500e6\n" + lines);
    arguments.insert(arguments.end(), {"--scenario", scenario});
    run(std::move(arguments));
  }
};

}  // namespace vp
