#include "platform/debug/trace/instruction_trace.h"

namespace vp {

std::unique_ptr<Instrument> make_instruction_trace(const WatchedRun& /*run*/) { return std::make_unique<Instrument>(); }

}  // namespace vp
