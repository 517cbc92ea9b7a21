// Adds a camera to the SoC as a source of events on a free port of the APMU, counts its events there, and asks the cone
// checker whether two models of the camera explain the counts.

#include <array>
#include <iostream>

#include "analysis/check/checker.h"
#include "analysis/model/family.h"
#include "analysis/report/verdict_text.h"
#include "platform/soc/soc.h"

namespace {

constexpr unsigned kCameraPort = 10;  // The SoC uses 1 to 9.
constexpr std::uint8_t kLineEvent = 1;
constexpr std::uint8_t kRetryEvent = 2;

/// Sends a line every 20 cycles. Every fourth line is sent again five times.
class Camera : public vp::Block {
 public:
  using Block::Block;

  vp::Cycle tick(vp::Cycle now) override {
    if (now < due_) return due_;  // A block may be ticked when it has nothing to do.
    if (retries_left_ > 0) {
      --retries_left_;
      events.send({.id = kRetryEvent}, now);
    } else {
      events.send({.id = kLineEvent, .info = kLineBytes}, now);
      if (++lines_ % 4 == 0) retries_left_ = 5;
    }
    due_ = retries_left_ > 0 ? now + 1 : lines_ * kLineCycles;
    return due_;
  }

  vp::Output<vp::EventPacket> events{"events"};

 private:
  static constexpr vp::Cycle kLineCycles = 20;
  static constexpr std::uint32_t kLineBytes = 640;

  vp::Cycle due_ = 0;
  vp::Cycle lines_ = 0;
  unsigned retries_left_ = 0;
};

enum Counter { kLines, kRetries, kBytes };

vp::Address address_of(Counter counter, unsigned offset) {
  return VP_APMU_COUNTER0 + vp::Address{VP_COUNTER_STRIDE} * counter + offset;
}

/// Firmware would do the same with vp_counter_setup().
void count(vp::Soc& soc, Counter counter, unsigned event, std::uint32_t event_info = 0) {
  soc.poke32(address_of(counter, VP_COUNTER_EVENT_INFO), event_info);
  soc.poke32(address_of(counter, VP_COUNTER_EVENT_SEL),
             kCameraPort << VP_SEL_PORT_VALUE_SHIFT | 0xFU << VP_SEL_PORT_MASK_SHIFT |
                 event << VP_SEL_EVENT_VALUE_SHIFT | 0xFU << VP_SEL_EVENT_MASK_SHIFT);
}

std::uint64_t value_of(vp::Soc& soc, Counter counter) {
  return soc.peek32(address_of(counter, VP_COUNTER_VALUE)) & VP_COUNTER_VALUE_MASK;
}

void check(const char* name, const char* model, const vp::cone::Observation& observation) {
  vp::cone::Checker checker(vp::cone::instantiate(vp::cone::parse_family(model)));
  std::cout << vp::cone::verdict_text(name, checker.check(observation, {.exact = true}));
}

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  vp::Soc soc({}, {});
  Camera camera("camera", soc.clock);
  camera.events.bind(soc.apmu.port(kCameraPort));
  soc.clock.elaborate();

  constexpr std::uint32_t kAddInfo =
      1U << VP_INFO_ENABLE_SHIFT | VP_OP_ADD << VP_INFO_OP_SHIFT | 15U << VP_INFO_SLICE_END_SHIFT;
  count(soc, kLines, kLineEvent);
  count(soc, kRetries, kRetryEvent);
  count(soc, kBytes, kLineEvent, kAddInfo);
  soc.clock.run(2000);
  std::cout << value_of(soc, kLines) << " lines, " << value_of(soc, kRetries) << " retries, " << value_of(soc, kBytes)
            << " bytes\n";

  // In the order in which the models first name their counters.
  const std::array<std::optional<std::uint64_t>, 2> sample = {value_of(soc, kLines), value_of(soc, kRetries)};
  vp::cone::Observation observation(sample.size());
  observation.add(sample);
  check("one retry", "FLOW { incr lines; switch Link { Good => done; Bad => incr retries; done; }; }", observation);
  check("five retries",
        "FLOW { incr lines; switch Link { Good => done;"
        "  Bad => incr retries; incr retries; incr retries; incr retries; incr retries; done; }; }",
        observation);
  return 0;
}
