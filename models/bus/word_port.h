#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "models/bus/ports.h"

namespace vp {

/// One access on a 32-bit register bus.
struct WordAccess {
  /// A multiple of 4, and absolute: the crossbar does not subtract a base.
  Address address = 0;
  bool write = false;
  std::uint32_t data = 0;
  /// A bit for each byte that is read or written.
  std::uint8_t strobe = 0;

  /// What a register that holds `old` holds after this write.
  std::uint32_t merged(std::uint32_t old) const;
};

/// A subordinate on the 32-bit AXI4-Lite bus. It cuts each transaction into words, serves one transaction at a time,
/// and lets reads and writes alternate when both wait.
class WordPort {
 public:
  /// Performs a debug access, with no side effect for a read; no value if there is nothing at the address.
  using DebugHandler = std::function<std::optional<std::uint32_t>(const WordAccess&)>;

  WordPort(const char* name, Block& owner, DebugHandler debug = {});

  /// Call it in each tick. Returns the word that waits to be served, the same one until complete() is called.
  /// The port wakes its owner whenever it has work.
  const WordAccess* poll() {
    const bool idle = current_ == nullptr && port_.request(kRead) == nullptr && port_.request(kWrite) == nullptr;
    return idle ? nullptr : next_word();
  }
  /// Ends that word, with the data for a read. The response to a last word is sent in this cycle.
  void complete(std::uint32_t read_data = 0);

  TargetSocket& socket() { return port_.socket; }

 private:
  const WordAccess* next_word();
  unsigned transport_debug(Payload& payload);
  void respond_if_possible();

  Block& owner_;
  DebugHandler debug_;
  SubordinatePort port_;
  Payload* current_ = nullptr;
  unsigned bytes_done_ = 0;
  WordAccess access_;
  Channel last_served_ = kWrite;
};

}  // namespace vp
