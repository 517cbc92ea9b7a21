#pragma once

#include <ostream>
#include <utility>
#include <vector>

#include "models/bus/wires.h"

namespace vp {

inline void PrintTo(const EventPacket& packet, std::ostream* out) {
  *out << "event " << +packet.id << " source " << +packet.source << " info 0x" << std::hex << packet.info << std::dec;
}

namespace test {

/// Keeps what an output sent, with the cycle in which it became visible.
template <typename T>
struct Recorder final : Receiver<T> {
  using Log = std::vector<std::pair<Cycle, T>>;
  void deliver(const T& value, Cycle visible) override { log.emplace_back(visible, value); }
  Log log;
};

}  // namespace test
}  // namespace vp
