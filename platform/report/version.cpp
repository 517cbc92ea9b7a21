#include "platform/report/version.h"

namespace vp {

std::string_view version() { return VP_VERSION; }

}  // namespace vp
