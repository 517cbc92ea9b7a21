#pragma once

#include "models/bus/ports.h"
#include "models/bus/snoop_port.h"

namespace vp::bench {

/// Stands on a tile's port and asks for its next L1 line as soon as it has the last. With `dirty`, it first writes back
/// a line that it read a while ago, as the data cache does.
class TrafficGenerator final : public Block {
 public:
  TrafficGenerator(const sc_core::sc_module_name& name, Clock& clock, Address base, Address bytes, bool dirty)
      : Block(name, clock), base_(base), bytes_(bytes), dirty_(dirty) {}

  Cycle tick(Cycle now) override {
    if (now == 0) {
      fill();
    } else if (port.response(kWrite) != nullptr) {
      port.finish(kWrite);
      fill();
    } else if (port.response(kRead) != nullptr) {
      port.finish(kRead, 1);
      ++lines_;
      dirty_ ? write_back() : fill();
    }
    return kNever;
  }

  std::uint64_t lines() const { return lines_; }

  ManagerPort port{"port", *this};
  SnoopPort snoops{*this};

 private:
  static constexpr Address kStride = 64;
  static constexpr Address kLinesInL1 = 256;
  static constexpr std::uint16_t kDataId = 7;

  Address address_of(std::uint64_t line) const { return base_ + line * kStride % bytes_; }
  void fill() {
    Payload& payload = pool_.make(kRead, address_of(lines_), kL1LineBytes, kDataId);
    axi(payload).coherence = dirty_ ? Coherence::kReadUnique : Coherence::kReadShared;
    port.send(payload);
  }
  void write_back() {
    Payload& payload = pool_.make(kWrite, address_of(lines_ - kLinesInL1), kL1LineBytes, kDataId);
    axi(payload).coherence = Coherence::kNone;
    port.send(payload);
  }

  Address base_;
  Address bytes_;
  bool dirty_;
  std::uint64_t lines_ = 0;
  PayloadPool pool_;
};

}  // namespace vp::bench
