#pragma once

#include <memory>

#include "models/monitor/apmu.h"
#include "platform/instruments/gdb/processor.h"

namespace vp::gdb {

/// The APMU's PE. Call it before the first cycle.
std::unique_ptr<Processor> make_pe_processor(Apmu& apmu);

}  // namespace vp::gdb
