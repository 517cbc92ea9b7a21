#pragma once

#include <memory>

#include "platform/instruments/gdb/processor.h"

// The XML documents that GDB reads with qXfer.

namespace vp::gdb {

std::string registers_xml(const Processor& processor);
/// A thread's ID is its place plus one.
std::string threads_xml(std::span<const std::unique_ptr<Processor>> processors);

}  // namespace vp::gdb
