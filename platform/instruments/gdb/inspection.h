#pragma once

#include <string>
#include <string_view>

#include "platform/instruments/gdb/processor.h"

namespace vp::gdb {

inline constexpr std::string_view kMalformed = "E01";

/// Answers a packet that reads or writes registers or memory: g, G, p, P, m, M or X.
std::string inspect(Processor& processor, std::string_view packet);

}  // namespace vp::gdb
