#include "platform/debug/wave/wave.h"

namespace vp {

std::unique_ptr<Instrument> make_wave(const WatchedRun& /*run*/) { return std::make_unique<Instrument>(); }

}  // namespace vp
