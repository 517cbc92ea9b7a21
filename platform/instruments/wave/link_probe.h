#pragma once

#include <array>
#include <deque>

#include "models/bus/tap.h"
#include "platform/instruments/wave/probe.h"

namespace vp {

/// The five channels of an AXI link, rebuilt from its phases as the receiver of each sees them.
class LinkProbe final : public Probe, LinkObserver {
 public:
  LinkProbe(SubordinatePort& port, const Clock& clock);

 private:
  /// What one transaction puts on one channel. The last beat stays until it is taken.
  struct Burst {
    Cycle first = kNever;
    Cycle taken = kNever;
    Address address = 0;
    unsigned bytes = 0;
    unsigned beats = 1;
    bool error = false;
    AxiFields fields{};
    /// In their byte lanes.
    std::array<std::uint64_t, kMaxBurstBytes / kBeatBytes + 1> words{};

    unsigned beat_in(Cycle now) const;
    std::uint8_t strobe_of(unsigned beat) const;
  };
  using Bursts = std::deque<Burst>;

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;
  void begin(Bursts& bursts, const Payload& payload, Cycle sent);
  void follow_with_data(Burst write, Cycle accepted);

  void sample(Cycle now) override;
  bool at_rest() const override;
  /// Begins the channel's transfer, and returns what is on it.
  const Burst& put_valid(std::string_view prefix, Bursts& bursts, Cycle now);
  void put_request(Channel channel, Cycle now);
  void put_write_data(Cycle now);
  void put_response(Channel channel, Cycle now);

  const Clock& clock_;
  /// By channel.
  std::array<Bursts, 2> requests_;
  std::array<Bursts, 2> responses_;
  Bursts write_data_;
  Burst none_;
};

}  // namespace vp
