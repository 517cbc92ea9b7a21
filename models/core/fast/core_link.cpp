#include "models/core/fast/core_link.h"

#include <algorithm>
#include <cstring>

#include "models/core/core_ids.h"

namespace vp::cva6 {
namespace {

Client client_of(const Payload& payload) {
  const std::uint16_t id = axi(payload).id;
  return id == kFetchId ? kFetch : id == kDataCacheId ? kData : kUncached;
}

}  // namespace

BusNews CoreLink::take_news(bool takes_read) {
  BusNews news{.read_accepted = is_accepted(kRead), .write_free = is_accepted(kWrite)};
  if (news.read_accepted) awaited_[kRead] = false;
  if (news.write_free) awaited_[kWrite] = false;

  if (const Payload* read = port_.response(kRead); read != nullptr && takes_read && !held_) {
    news.reader = take_data(*read);
    news.beats = beats_of(*read);
    news.shared = axi(*read).shared;
    port_.finish(kRead, news.beats - 1);
  } else if (read != nullptr) {
    held_cycles_ += takes_read ? 1 : 0;
    owner_.wake_next();
  }

  if (const Payload* write = port_.response(kWrite)) {
    news.atomic = axi(*write).atomic != Atomic::kNone;
    news.written = news.atomic ? take_data(*write) : client_of(*write);
    news.exclusive_ok = axi(*write).exclusive_ok;
    port_.finish(kWrite);
  }
  return news;
}

Client CoreLink::take_data(const Payload& response) {
  const Client client = client_of(response);
  L1Line& lanes = lanes_[client];
  if (response.get_data_length() == kL1LineBytes) {
    std::memcpy(lanes.data(), response.get_data_ptr(), kL1LineBytes);
  } else {
    lanes = {};
    std::ranges::copy(data_of(response), &lanes[response.get_address() % kL1LineBytes]);
  }
  return client;
}

void CoreLink::send_read(const BusRequest& request) {
  send(kRead, request);
  awaited_[kRead] = !port_.can_send(kRead);
  horizon.note_request(owner_.clock().now());
}

bool CoreLink::send_write(const BusRequest& request) {
  awaited_[kWrite] = !port_.can_send(kWrite);
  if (awaited_[kWrite]) return false;
  send(kWrite, request);
  return true;
}

void CoreLink::send(Channel channel, const BusRequest& request) {
  Payload& payload = pool_.make(channel, request.address, request.bytes, request.id);
  std::memcpy(payload.get_data_ptr(), request.data.data(), request.data.size());
  if (frozen_) payload.set_address(harmless_address(request.id, request.address));
  AxiFields& fields = axi(payload);
  fields.coherence = request.coherence;
  fields.atomic = request.atomic;
  fields.exclusive = request.exclusive != 0;
  port_.send(payload);
}

}  // namespace vp::cva6
