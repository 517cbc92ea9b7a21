#pragma once

#include "platform/sim/key.h"

namespace vp {

/// `soc.board`, which stands for the timing keys that are not set themselves.
Key board_key();

}  // namespace vp
