#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <tlm>
#include <vector>

#include "models/bus/check.h"
#include "models/bus/cycle.h"

namespace vp {

using Payload = tlm::tlm_generic_payload;

inline constexpr unsigned kBusBits = 64;
inline constexpr unsigned kBeatBytes = kBusBits / 8;
inline constexpr unsigned kMaxBurstBytes = 64;

/// AXI's two directions, which handshake independently. An atomic travels as a write.
enum Channel : unsigned { kRead = 0, kWrite = 1 };
inline constexpr std::array<Channel, 2> kChannels = {kRead, kWrite};

/// AXI atomic operations. The response returns the old value in place of the operand.
enum class Atomic : std::uint8_t { kNone, kSwap, kAdd, kClear, kXor, kSet, kMax, kMin, kMaxUnsigned, kMinUnsigned };

inline constexpr unsigned kL1LineBytes = 16;
using L1Line = std::array<std::uint8_t, kL1LineBytes>;

/// What a request to DRAM asks of the other data caches, after ACE. Its snoops carry the same value.
enum class Coherence : std::uint8_t {
  /// An access past the cache, such as an atomic. They drop the line, and a dirty one goes to the LLC first.
  kCleanInvalid,
  /// An instruction fill or a write-back.
  kNone,
  /// A load miss. A holder supplies the line and keeps it, shared.
  kReadShared,
  /// A store miss. A holder supplies the line and drops it.
  kReadUnique,
  /// A store to a shared line. As kCleanInvalid, but the response has no data.
  kCleanUnique,
};
inline bool is_fill(Coherence kind) { return kind == Coherence::kReadShared || kind == Coherence::kReadUnique; }

/// What AXI carries beyond the generic payload.
struct AxiFields {
  /// Interconnects replace the ID on the way down and restore it on the way up, so read it in the BEGIN phases only.
  std::uint16_t id = 0;
  Atomic atomic = Atomic::kNone;
  /// A load-reserved or store-conditional.
  bool exclusive = false;
  /// The EXOKAY response: the store-conditional took effect.
  bool exclusive_ok = false;
  Coherence coherence = Coherence::kCleanInvalid;
  /// Of a fill's response: another cache keeps a copy. Of a snoop's in a waveform: this cache had one, and was dirty.
  bool shared = false;
  bool dirty = false;
};

/// What travels on our links. A bridge makes one for each transaction from outside.
struct LinkPayload : Payload {
  mutable AxiFields fields;
  std::array<std::uint8_t, kMaxBurstBytes> buffer{};
};

/// For a payload from a PayloadPool.
inline AxiFields& axi(const Payload& payload) { return static_cast<const LinkPayload&>(payload).fields; }
inline Channel channel_of(const Payload& payload) { return payload.is_write() ? kWrite : kRead; }
inline std::span<std::uint8_t> data_of(const Payload& payload) {
  return {payload.get_data_ptr(), payload.get_data_length()};
}

/// The R or W beats of a burst. The address is that of the first byte, and all bytes are enabled.
inline unsigned beats_of(const Payload& payload) {
  return (payload.get_address() % kBeatBytes + payload.get_data_length() + kBeatBytes - 1) / kBeatBytes;
}

/// The beats of the response: B is one.
inline unsigned response_beats_of(const Payload& payload) { return payload.is_write() ? 1 : beats_of(payload); }

/// Copies into the payload what `bytes`, which lie at `address`, hold of its range.
void copy_overlap(Payload& payload, Address address, std::span<const std::uint8_t> bytes);

/// Recycles payloads, each with its own data buffer and AXI fields. It grows only until the busiest moment.
class PayloadPool : public tlm::tlm_mm_interface {
 public:
  /// The payload returns to the pool when the last manager that sent it lets go.
  Payload& make(Channel channel, Address address, unsigned bytes, std::uint16_t id = 0) {
    check(bytes > 0 && bytes <= kMaxBurstBytes, "a burst has 1 to 64 bytes");
    if (unused_.empty()) [[unlikely]] {
      grow();
    }
    Payload& payload = *unused_.back();
    unused_.pop_back();
    payload.set_command(channel == kWrite ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(address);
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    axi(payload) = {.id = id};
    return payload;
  }
  void free(Payload* payload) override { unused_.push_back(payload); }

 private:
  void grow();

  std::deque<LinkPayload> entries_;
  std::vector<Payload*> unused_;
};

}  // namespace vp
