#include "models/devices/dma.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/bus/archive.h"

namespace vp {
namespace {

constexpr std::uint32_t kDirections = VP_DMA_READS | VP_DMA_WRITES;

}  // namespace

Dma::Dma(const sc_core::sc_module_name& name, Clock& clock, Address base) : Peripheral(name, clock, base, VP_DMA_SIZE) {
  declare({
      {.name = "from", .offset = VP_DMA_FROM, .storage = &registers_.from},
      {.name = "to", .offset = VP_DMA_TO, .storage = &registers_.to},
      {.name = "bytes", .offset = VP_DMA_BYTES, .storage = &registers_.bytes},
      {.name = "pattern", .offset = VP_DMA_PATTERN, .storage = &registers_.pattern},
      {.name = "control",
       .offset = VP_DMA_CONTROL,
       .mask = kDirections | VP_DMA_REPEATS | VP_DMA_INTERRUPTS,
       .storage = &registers_.control,
       .on_write = [this](unsigned, std::uint32_t) { command(); }},
      {.name = "status",
       .offset = VP_DMA_STATUS,
       .access = kWrite1Clear,
       .mask = VP_DMA_DONE | VP_DMA_FAILED,
       .storage = &status_},
      {.name = "pause", .offset = VP_DMA_PAUSE, .mask = 1, .storage = &pause_},
  });
}

void Dma::command() {
  const bool starts = (registers_.control & kDirections) != 0;
  if ((status_ & VP_DMA_BUSY) != 0) {
    // Either way the transfer ends with the beats that are under way.
    transfer_.bytes = 0;
    if (starts) status_ |= VP_DMA_FAILED;
    return;
  }
  if (!starts) return;
  transfer_ = registers_;
  next_offset_ = 0;
  status_ = VP_DMA_BUSY;
  const std::uint32_t from = (transfer_.control & VP_DMA_READS) != 0 ? transfer_.from : 0;
  const std::uint32_t to = (transfer_.control & VP_DMA_WRITES) != 0 ? transfer_.to : 0;
  if ((from | to | transfer_.bytes) % VP_DMA_BEAT_BYTES == 0) return;
  transfer_.bytes = 0;
  status_ |= VP_DMA_FAILED;
}

Cycle Dma::update(Cycle now) {
  if (pause_ != 0 && paused_since_ == kNever) paused_since_ = now;
  if (pause_ == 0 && paused_since_ != kNever) paused_cycles_ += now - std::exchange(paused_since_, kNever);

  for (const Channel channel : kChannels) take_response(channel);
  bool moved = begin_beat();
  for (const Channel channel : kChannels) moved |= send(channel);
  if ((status_ & VP_DMA_BUSY) != 0 && next_offset_ >= transfer_.bytes && is_idle())
    status_ ^= VP_DMA_BUSY | VP_DMA_DONE;
  interrupt.drive((status_ & VP_DMA_DONE) != 0 && (registers_.control & VP_DMA_INTERRUPTS) != 0 ? 1 : 0, now);
  return moved ? now + 1 : kNever;
}

bool Dma::freeze() {
  frozen_ = true;
  return is_idle();
}

void Dma::serialize(Archive& archive) {
  Peripheral::serialize(archive);
  archive(transfer_, next_offset_);
}

bool Dma::is_idle() const {
  return std::ranges::all_of(beats_, [](const Beat& beat) { return beat.state == Beat::kFree; });
}

Dma::Beat* Dma::find(Beat::State state) {
  auto* found = std::ranges::find(beats_, state, &Beat::state);
  return found != beats_.end() ? found : nullptr;
}

void Dma::take_response(Channel channel) {
  const Payload* response = out_.response(channel);
  if (response == nullptr) return;
  Beat& beat = beats_.at(axi(*response).id);
  if (response->is_response_error()) {
    status_ |= VP_DMA_FAILED;
    transfer_.bytes = 0;
  }
  const bool copies = channel == kRead && response->is_response_ok() && (transfer_.control & VP_DMA_WRITES) != 0;
  if (copies) std::ranges::copy(data_of(*response), beat.data.begin());
  beat.state = copies ? Beat::kToWrite : Beat::kFree;
  out_.finish(channel);
}

bool Dma::begin_beat() {
  const bool reads = (transfer_.control & VP_DMA_READS) != 0;
  const Beat::State first = reads ? Beat::kToRead : Beat::kToWrite;
  Beat* beat = find(Beat::kFree);
  if (pause_ != 0 || frozen_ || next_offset_ >= transfer_.bytes || beat == nullptr || find(first) != nullptr)
    return false;
  *beat = {first, next_offset_, std::bit_cast<decltype(beat->data)>(std::array{transfer_.pattern, transfer_.pattern})};
  next_offset_ += VP_DMA_BEAT_BYTES;
  if (next_offset_ == transfer_.bytes && (transfer_.control & VP_DMA_REPEATS) != 0) next_offset_ = 0;
  return true;
}

// A read leaves a holder its line, as ACE's ReadOnce may. A write takes the line from every cache, as WriteUnique.
bool Dma::send(Channel channel) {
  Beat* beat = find(channel == kRead ? Beat::kToRead : Beat::kToWrite);
  if (beat == nullptr || !out_.can_send(channel)) return false;
  const Address address = Address{channel == kRead ? transfer_.from : transfer_.to} + beat->offset;
  Payload& request = pool_.make(channel, address, VP_DMA_BEAT_BYTES, beat - beats_.data());
  axi(request).coherence = channel == kRead ? Coherence::kReadShared : Coherence::kCleanInvalid;
  std::ranges::copy(beat->data, request.get_data_ptr());
  beat->state = channel == kRead ? Beat::kReading : Beat::kWriting;
  out_.send(request);
  return true;
}

}  // namespace vp
