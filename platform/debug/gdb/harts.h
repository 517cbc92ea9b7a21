#pragma once

#include <memory>
#include <vector>

#include "platform/debug/gdb/core_memory.h"
#include "platform/debug/gdb/processor.h"

namespace vp::gdb {

using Starts = std::array<std::optional<Address>, VP_NUM_CORES>;

/// The four harts, by number. Call it before elaboration.
std::vector<std::unique_ptr<Processor>> make_harts(Soc& soc, CoreMemory& memory, const Starts& starts);

}  // namespace vp::gdb
