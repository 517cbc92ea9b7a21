#include "models/core/rtl/axi_pin_adapter.h"

#include <cstring>

#include "models/core/core_ids.h"

namespace vp {
namespace {

Atomic decode_atop(std::uint8_t atop) {
  constexpr std::uint8_t kAtomicSwap = 0x30;
  constexpr std::array kAtomicLoads = {Atomic::kAdd, Atomic::kClear, Atomic::kXor,         Atomic::kSet,
                                       Atomic::kMax, Atomic::kMin,   Atomic::kMaxUnsigned, Atomic::kMinUnsigned};
  if (atop == 0) return Atomic::kNone;
  return atop == kAtomicSwap ? Atomic::kSwap : kAtomicLoads[atop % kAtomicLoads.size()];
}

// A transfer is either whole beats, or aligned and within one.
std::span<std::uint8_t> bytes_of_beat(const Payload& payload, unsigned beat) {
  return data_of(payload).subspan(beat * kBeatBytes, std::min(payload.get_data_length(), kBeatBytes));
}

unsigned lane_shift(const Payload& payload) { return 8 * (payload.get_address() % kBeatBytes); }

std::uint64_t beat_of(const Payload& payload, unsigned beat) {
  const std::span<std::uint8_t> bytes = bytes_of_beat(payload, beat);
  std::uint64_t data = 0;
  std::memcpy(&data, bytes.data(), bytes.size());
  return data << lane_shift(payload);
}

}  // namespace

const AxiSubordinatePins& AxiPinAdapter::drive() {
  driven_ = {.ar_ready = ar_sent_ && port_.can_send(kRead),
             .aw_ready = collecting_ == nullptr,
             .w_ready = collecting_ != nullptr && w_beat_ < beats_of(*collecting_)};

  if (atomic_result_ && r_beat_ == 0) {
    driven_.r_valid = driven_.r_last = true;
    driven_.r_id = atomic_result_->id;
    driven_.r_data = atomic_result_->data;
  } else if (const Payload* read = port_.response(kRead)) {
    driven_.r_valid = true;
    driven_.r_last = r_beat_ + 1 == beats_of(*read);
    driven_.r_id = axi(*read).id;
    driven_.r_shared = axi(*read).shared;
    driven_.r_data = beat_of(*read, r_beat_);
  }
  if (const Payload* write = port_.response(kWrite)) {
    driven_.b_valid = true;
    driven_.b_id = axi(*write).id;
    driven_.b_exokay = axi(*write).exclusive_ok;
  }
  return driven_;
}

void AxiPinAdapter::sample(const AxiManagerPins& pins) {
  sample_reads(pins);
  sample_writes(pins);
}

Payload& AxiPinAdapter::make_payload(Channel channel, const AxiAddressPins& pins) {
  Payload& payload = pool_.make(channel, pins.address, (pins.len + 1U) << pins.size, pins.id);
  AxiFields& fields = axi(payload);
  fields.atomic = decode_atop(pins.atop);
  fields.exclusive = pins.lock;
  constexpr std::array kReadKinds = {Coherence::kReadShared, Coherence::kReadUnique, Coherence::kCleanUnique};
  if (pins.id == kFetchId) fields.coherence = Coherence::kNone;
  if (pins.id == kDataCacheId) fields.coherence = channel == kRead ? kReadKinds.at(pins.read_kind) : Coherence::kNone;
  return payload;
}

void AxiPinAdapter::sample_reads(const AxiManagerPins& pins) {
  if (driven_.ar_ready) {
    check(pins.ar.valid, "the core withdrew a read request");
    ar_sent_ = false;
  } else if (pins.ar.valid && !ar_sent_) {
    port_.send(make_payload(kRead, pins.ar));
    ar_sent_ = true;
    ++reads_;
  }

  if (!driven_.r_valid || !pins.r_ready) return;
  if (atomic_result_ && r_beat_ == 0) {
    atomic_result_.reset();
  } else if (driven_.r_last) {
    port_.finish(kRead);
    r_beat_ = 0;
    --reads_;
  } else {
    ++r_beat_;
  }
}

void AxiPinAdapter::sample_writes(const AxiManagerPins& pins) {
  if (driven_.b_valid && pins.b_ready) {
    const Payload& write = *port_.response(kWrite);
    if (axi(write).atomic != Atomic::kNone) atomic_result_ = {driven_.b_id, beat_of(write, 0)};
    if (&write == write_back_) write_back_ = nullptr;
    --unanswered_writes_;
    port_.finish(kWrite);
  }

  if (driven_.aw_ready && pins.aw.valid) {
    collecting_ = &make_payload(kWrite, pins.aw);
    w_beat_ = 0;
    ++unanswered_writes_;
  } else if (driven_.w_ready && pins.w_valid) {
    const std::span<std::uint8_t> bytes = bytes_of_beat(*collecting_, w_beat_++);
    const std::uint64_t data = pins.w_data >> lane_shift(*collecting_);
    std::memcpy(bytes.data(), &data, bytes.size());
    if (w_beat_ == beats_of(*collecting_) && axi(*collecting_).id == kDataCacheId) write_back_ = collecting_;
  }
  if (collecting_ != nullptr && w_beat_ == beats_of(*collecting_) && port_.can_send(kWrite)) {
    port_.send(*std::exchange(collecting_, nullptr));
  }
}

}  // namespace vp
