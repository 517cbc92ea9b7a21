#include "platform/debug/timeline/timeline.h"

namespace vp {

std::unique_ptr<Instrument> make_timeline(const WatchedRun& /*run*/) { return std::make_unique<Instrument>(); }

}  // namespace vp
