#pragma once

#include "platform/sim/run.h"
#include "platform/sim/run_plan.h"

namespace vp::linux {

/// Makes a run with our own kernel, arguments, tree and initramfs start where /init takes its job. That state is kept
/// in the cache. It is booted with the default timing, so that no result depends on which run came first.
void skip_boot(RunPlan& plan, const RunListener& listener);

}  // namespace vp::linux
