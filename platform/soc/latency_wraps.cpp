#include "platform/soc/latency_wraps.h"

#include <algorithm>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {

void LatencyWraps::on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
  if (payload.get_address() - VP_DRAM_BASE >= VP_DRAM_SIZE) return;
  const std::pair<Channel, unsigned> key(channel_of(payload), axi(payload).id);
  if (phase == tlm::BEGIN_REQ) open_.push_back({key, sent});
  if (phase != tlm::BEGIN_RESP) return;
  const auto request = std::ranges::find(open_, key, &Request::channel_and_id);
  if (request == open_.end()) return;
  const Cycle last_beat = sent + response_beats_of(payload) - 1;
  if (last_beat - request->sent > UINT16_MAX) listener_(payload, last_beat);
  open_.erase(request);
}

}  // namespace vp
