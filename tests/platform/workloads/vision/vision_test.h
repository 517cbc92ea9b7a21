#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "platform/scenario/experiment.h"
#include "platform/workloads/vision/plane.h"
#include "tests/common/scratch_folder.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {

struct VisionTest : InScratchFolder {
  /// `keys` are a scenario's lines, and `assignments` those of --set.
  static Experiment experiment_of(const std::string& keys, const std::vector<std::string>& assignments = {}) {
    write("study/s.toml", "format = 1\nfidelity = 'fast'\n" + keys);
    return resolve(read_scenario("study/s.toml"), {.assignments = assignments});
  }

  static RunPlan plan_of(const std::string& kernel, const std::vector<std::string>& assignments) {
    const Experiment experiment = experiment_of(fmt::format("core0.program = '{}'", kernel), assignments);
    return *prepare_runs({experiment.runs.front().config}).front().plan;
  }

  static void write_pgm(const std::string& path, const Plane& image) {
    write(path, fmt::format("P2 {} {} 255 {}", image.width, image.height, fmt::join(image.cells, " ")));
  }
};

}  // namespace vp::test
