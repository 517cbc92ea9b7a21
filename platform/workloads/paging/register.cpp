#include "platform/sim/registry.h"

namespace vp {

void register_paging(Registry& registry) {
  const auto recipe = [](const RunConfig& config, unsigned core) {
    return Recipe{.sources = {"firmware/host/paging.c"},
                  .inputs = accesses_input(config.cores[core].accesses),
                  .needs_bare_metal = true};
  };
  registry.workloads.push_back({.name = "paging", .recipe = recipe, .can_repeat = false});
}

}  // namespace vp
