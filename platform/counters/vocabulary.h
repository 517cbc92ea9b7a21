#pragma once

#include <string>
#include <utility>
#include <vector>

// The words for a counter's settings, as scenarios and messages use them.

namespace vp {

using Vocabulary = std::vector<std::pair<std::string, unsigned>>;

/// The operation of a counter whose info enable is clear.
inline constexpr unsigned kPlainCount = ~0U;

/// Those that are wired.
Vocabulary port_words();
Vocabulary source_words(unsigned port);
Vocabulary spu_event_words();
Vocabulary evu_event_words();
Vocabulary operation_words();
/// It compares with both limits.
bool takes_range(unsigned opcode);

}  // namespace vp
