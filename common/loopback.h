#pragma once

#include <cstdint>

#include "common/file_descriptor.h"

namespace vp {

/// A TCP socket that listens on 127.0.0.1 and does not block. Port 0 is any free one. Throws std::system_error.
FileDescriptor listen_on_loopback(std::uint16_t port);
std::uint16_t port_of(const FileDescriptor& socket);

}  // namespace vp
