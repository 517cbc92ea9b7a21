#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <deque>

#include "models/bus/tap.h"
#include "platform/instruments/wave/probe.h"

namespace vp {
namespace {

constexpr unsigned kIdBits = 9;

template <typename Bursts>
void drop_taken(Bursts& bursts, Cycle now) {
  while (!bursts.empty() && bursts.front().taken < now) bursts.pop_front();
}

/// AXI's RRESP and BRESP.
unsigned response_code(bool error, const AxiFields& fields) {
  constexpr unsigned kSlaveError = 2;
  return error ? kSlaveError : static_cast<unsigned>(fields.exclusive_ok);
}

/// The five channels of an AXI link, rebuilt from its phases as the receiver of each sees them.
class LinkProbe : public Probe, public LinkObserver {
 public:
  LinkProbe(std::string scope, const Clock& clock) : Probe(std::move(scope)), clock_(clock) {}

 protected:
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

    // A manager that does not model beats may end a burst early.
    unsigned beat_in(Cycle now) const {
      return now == taken ? beats - 1 : static_cast<unsigned>(std::min<Cycle>(now - first, beats - 1));
    }

    std::uint8_t strobe_of(unsigned beat) const {
      std::uint8_t strobe = 0;
      for (unsigned lane = 0; lane < kBeatBytes; ++lane) {
        if (beat * kBeatBytes + lane - address % kBeatBytes < bytes) strobe |= 1U << lane;
      }
      return strobe;
    }
  };
  using Bursts = std::deque<Burst>;

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    const Channel channel = channel_of(payload);
    const bool is_request = phase == tlm::BEGIN_REQ || phase == tlm::END_REQ;
    Bursts& bursts = is_request ? requests_[channel] : responses_[channel];
    if (phase == tlm::BEGIN_REQ || phase == tlm::BEGIN_RESP) return begin(bursts, payload, sent);
    bursts.back().taken = sent;
    if (is_request && channel == kWrite) follow_with_data(bursts.back(), sent);
  }

  void begin(Bursts& bursts, const Payload& payload, Cycle sent) {
    drop_taken(bursts, clock_.now());
    Burst& burst = bursts.emplace_back(Burst{.first = sent + 1,
                                             .address = payload.get_address(),
                                             .bytes = payload.get_data_length(),
                                             .beats = beats_of(payload),
                                             .error = payload.is_response_error(),
                                             .fields = axi(payload)});
    std::memcpy(reinterpret_cast<char*>(burst.words.data()) + burst.address % kBeatBytes, payload.get_data_ptr(),
                burst.bytes);
  }

  void follow_with_data(Burst write, Cycle accepted) {
    drop_taken(write_data_, clock_.now());
    write.first = std::max(accepted, write_data_.empty() ? 0 : write_data_.back().taken) + 1;
    write.taken = write.first + write.beats - 1;
    write_data_.push_back(write);
  }

  void sample(Cycle now) override {
    put_request(kRead, now);
    put_response(kRead, now);
    put_request(kWrite, now);
    put_write_data(now);
    put_response(kWrite, now);
  }

  bool at_rest() const override {
    return write_data_.empty() && std::ranges::all_of(kChannels, [this](Channel channel) {
             return requests_[channel].empty() && responses_[channel].empty();
           });
  }

  /// Begins the channel's transfer, and returns what is on it.
  const Burst& put_valid(std::string_view prefix, Bursts& bursts, Cycle now) {
    drop_taken(bursts, now);
    const bool valid = !bursts.empty() && bursts.front().first <= now;
    begin_transfer(prefix, valid);
    return valid ? bursts.front() : none_;
  }

  void put_request(Channel channel, Cycle now) {
    const Burst& request = put_valid(channel == kRead ? "ar_" : "aw_", requests_[channel], now);
    put_bit(channel == kRead ? "ar_ready" : "aw_ready", request.taken == now);
    put_field("id", kIdBits, request.fields.id);
    put_field("addr", 64, request.address);
    put_field("len", 8, request.beats - 1);
    put_field("size", 3, std::bit_width((request.beats == 1 ? request.bytes : kBeatBytes) - 1));
    put_field("lock", 1, request.fields.exclusive ? 1 : 0);
    put_field("coherence", 3, static_cast<unsigned>(request.fields.coherence));
    if (channel == kWrite) put_field("atomic", 4, static_cast<unsigned>(request.fields.atomic));
  }

  void put_write_data(Cycle now) {
    const Burst& write = put_valid("w_", write_data_, now);
    const unsigned beat = write.beat_in(now);
    put_field("data", kBusBits, write.words[beat]);
    put_field("strb", kBeatBytes, write.strobe_of(beat));
    put_field("last", 1, beat + 1 == write.beats ? 1 : 0);
  }

  void put_response(Channel channel, Cycle now) {
    const Burst& response = put_valid(channel == kRead ? "r_" : "b_", responses_[channel], now);
    const unsigned beat = response.beat_in(now);
    const bool last = channel == kWrite || beat + 1 == response.beats;
    put_bit(channel == kRead ? "r_ready" : "b_ready", !last || response.taken == now);
    put_field("id", kIdBits, response.fields.id);
    put_field("resp", 2, response_code(response.error, response.fields));
    if (channel == kWrite) return;
    put_field("data", kBusBits, response.words[beat]);
    put_field("last", 1, last ? 1 : 0);
    put_field("shared", 1, response.fields.shared ? 1 : 0);
    put_field("dirty", 1, response.fields.dirty ? 1 : 0);
  }

  const Clock& clock_;
  /// By channel.
  std::array<Bursts, 2> requests_;
  std::array<Bursts, 2> responses_;
  Bursts write_data_;
  Burst none_;
};

/// Shows a snoop as a read of its line.
class SnoopProbe final : public LinkProbe {
 public:
  explicit SnoopProbe(Tile& tile)
      : LinkProbe(std::string(tile.name()) + ".snoops", tile.clock()), port_(tile.snoops()) {}

 private:
  void sample(Cycle now) override {
    if (port_.answered() >= now && port_.visible() != std::exchange(begun_, port_.visible())) {
      read_ = &pool_.make(kRead, port_.last().line, kL1LineBytes);
      axi(*read_).coherence = port_.last().kind;
      on_phase(*read_, tlm::BEGIN_REQ, port_.visible() - 1);
    }
    if (const SnoopPort::Answer* answer = read_ != nullptr ? port_.answer(now + 1) : nullptr) {
      std::ranges::copy(answer->hit ? answer->data : L1Line{}, read_->get_data_ptr());
      read_->set_response_status(tlm::TLM_OK_RESPONSE);
      axi(*read_).shared = answer->hit;
      axi(*read_).dirty = answer->dirty;
      on_phase(*read_, tlm::END_REQ, port_.answered() - 1);
      on_phase(*read_, tlm::BEGIN_RESP, port_.answered() - 1);
      on_phase(*read_, tlm::END_RESP, port_.answered());
      pool_.free(std::exchange(read_, nullptr));
    }
    LinkProbe::sample(now);
  }
  bool at_rest() const override { return port_.visible() == begun_ && LinkProbe::at_rest(); }

  const SnoopPort& port_;
  Cycle begun_ = 0;
  PayloadPool pool_;
  Payload* read_ = nullptr;
};

}  // namespace

std::unique_ptr<Probe> probe_link(SubordinatePort& port, const Clock& clock) {
  auto probe = std::make_unique<LinkProbe>(port.socket.name(), clock);
  port.add_observer(*probe);
  return probe;
}

std::unique_ptr<Probe> probe_snoops(Tile& tile) { return std::make_unique<SnoopProbe>(tile); }

}  // namespace vp
