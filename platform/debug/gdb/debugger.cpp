#include "platform/debug/gdb/debugger.h"

namespace vp {

std::unique_ptr<Instrument> make_debugger(const WatchedRun& /*run*/) { return std::make_unique<Instrument>(); }

}  // namespace vp
