#pragma once

#include "platform/soc/topology.h"

// The words for a counter's operation, as scenarios and messages use them.

namespace vp {

/// The operation of a counter whose info enable is clear.
inline constexpr unsigned kPlainCount = ~0U;

Vocabulary operation_words();
/// It compares with both limits.
bool takes_range(unsigned opcode);

}  // namespace vp
