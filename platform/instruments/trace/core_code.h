#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "platform/instruments/trace/code_map.h"
#include "platform/instruments/trace/step_log.h"
#include "platform/sim/run_plan.h"

namespace vp {

/// The code of all that the cores run. Each process of Linux has a map of its own, since others may have its addresses.
class CoreCode {
 public:
  /// With `marks`, the names of the resident stub and of the kernel end in @stub and @kernel.
  explicit CoreCode(const RunPlan& plan, bool marks = false);

  /// With `marks_program`, the names of a process end in @ and its file's name.
  CodePlace find(const Step& step, bool marks_program = false) {
    const bool is_process = plan_.config.boots_linux() && step.privilege == isa::kUser;
    if (!is_process) return CodePlace::in(resident_, step.pc);
    if (step.task.program == linux::Task::kUnknownProgram) return {};
    return CodePlace::in(map_of(step.task.program, marks_program), step.pc);
  }

 private:
  const CodeMap& map_of(std::uint32_t program, bool marks);

  const RunPlan& plan_;
  CodeMap resident_;
  std::map<std::pair<std::uint32_t, bool>, CodeMap> processes_;
};

}  // namespace vp
