#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/dma_regs.h"
#include "models/bus/ports.h"
#include "models/devices/peripheral.h"

namespace vp {

/// A DMA engine without a cache, for a port of the coherence unit. It moves one beat with each request, and has up to
/// four under way.
class Dma final : public Peripheral {
 public:
  Dma(const sc_core::sc_module_name& name, Clock& clock, Address base);

  InitiatorSocket& manager() { return out_.socket; }
  /// In the first `elapsed` cycles, which are all that have been simulated.
  Cycle paused_cycles(Cycle elapsed) const {
    return paused_cycles_ + (paused_since_ != kNever ? elapsed - paused_since_ : 0);
  }
  /// Begins no more beats, and returns whether those under way have ended. It can be saved then.
  bool freeze();
  void serialize(Archive& archive) override;

  InterruptOutput interrupt{"interrupt"};

 private:
  /// Its index is the AXI ID.
  struct Beat {
    enum State { kFree, kToRead, kReading, kToWrite, kWriting };
    State state = kFree;
    std::uint32_t offset = 0;
    std::array<std::uint8_t, VP_DMA_BEAT_BYTES> data{};
  };
  /// The registers as they were at the start.
  struct Transfer {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t bytes = 0;
    std::uint32_t pattern = 0;
    std::uint32_t control = 0;
  };

  Cycle update(Cycle now) override;
  void command();
  void take_response(Channel channel);
  /// These return whether they did.
  bool begin_beat();
  bool send(Channel channel);
  bool is_idle() const;
  Beat* find(Beat::State state);

  ManagerPort out_{"out", *this};
  PayloadPool pool_;
  Transfer registers_;
  std::uint32_t pause_ = 0;
  std::uint32_t status_ = 0;

  Transfer transfer_;
  std::uint32_t next_offset_ = 0;
  std::array<Beat, 4> beats_;
  bool frozen_ = false;
  Cycle paused_since_ = kNever;
  Cycle paused_cycles_ = 0;
};

}  // namespace vp
