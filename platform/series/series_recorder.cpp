#include "platform/series/series_recorder.h"

namespace vp {

std::unique_ptr<Instrument> make_series_recorder(const WatchedRun& /*run*/) { return std::make_unique<Instrument>(); }

}  // namespace vp
