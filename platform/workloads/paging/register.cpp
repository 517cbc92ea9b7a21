#include "platform/sim/registry.h"

namespace vp {

void register_paging(Registry& registry) {
  registry.workloads.push_back({"paging", [](const RunConfig& config, unsigned core) {
                                  return Recipe{.sources = {"firmware/host/paging.c"},
                                                .inputs = accesses_input(config.cores[core].accesses)};
                                }});
}

}  // namespace vp
