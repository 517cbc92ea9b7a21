#include "models/devices/llc_counters.h"

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/memory/axi_ids.h"
#include "tests/models/devices/device_test.h"

namespace vp {
namespace {

struct LlcCountersTest : test::DeviceTest {
  LlcCountersTest() { bus.port.socket.bind(counters.bus()); }

  LinkObserver* llc_link = nullptr;
  LinkObserver* memory_link = nullptr;
  LlcCounters counters{"counters", clock, 0, [this](LinkObserver& front, LinkObserver& back) {
                         llc_link = &front;
                         memory_link = &back;
                       }};
};
VP_INSTANTIATE_DEVICE_TEST(LlcCountersTest);

TEST_P(LlcCountersTest, FollowsAnOpenReadInEverySlotOfEverySource) {
  constexpr unsigned kIds = kMaxSources << kSlotBits;
  constexpr unsigned kMisses = 5;
  bus.write32(VP_LLC_COUNTERS_ENABLE, 1);
  PayloadPool pool;
  const auto show = [&](LinkObserver& link, tlm::tlm_phase_enum phase, unsigned first_id) {
    for (unsigned id = first_id; id < kIds; ++id)
      link.on_phase(pool.make(kRead, VP_DRAM_BASE + id * kMaxBurstBytes, kMaxBurstBytes, id), phase, clock.now());
    clock.run(1);
  };
  show(*llc_link, tlm::BEGIN_REQ, 0);
  show(*memory_link, tlm::BEGIN_REQ, kIds - kMisses);
  show(*llc_link, tlm::BEGIN_RESP, 0);
  EXPECT_EQ(bus.read32(VP_LLC_COUNTERS), kMisses);
  EXPECT_EQ(bus.read32(VP_LLC_COUNTERS + 4), kIds - kMisses);
}

}  // namespace
}  // namespace vp
