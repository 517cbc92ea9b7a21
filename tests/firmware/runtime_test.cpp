#include <gmock/gmock.h>

#include "common/scratch_folder.h"
#include "platform/instruments/pe_log/firmware_watch.h"
#include "platform/sim/firmware.h"
#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

constexpr std::uint32_t kPendingMask = 1 << 5;
constexpr std::uint32_t kOverflowMask = 1 << 6;

/// Core 0's read in cycle 1000 makes a counter pending, and core 1's second, in 2500, overflows another.
struct RuntimeTest : testing::Test, ApmuBench {
  void start_with(std::uint32_t pending_mask, std::uint32_t overflow_mask, std::uint32_t timer) {
    RunConfig config;
    config.soc.apmu = apmu.config();
    config.pe_firmware = VP_SOURCE_DIR "/tests/firmware/runtime_pe.c";
    config.parameters = {{"pending_mask", {pending_mask}}, {"overflow_mask", {overflow_mask}}, {"timer", {timer}}};
    Compiler compiler;
    image = build_firmware(compiler, config);
    set_parameters(image, config);
    watch.emplace(apmu, config.soc.apmu, image, folder.path());
    load_firmware(apmu, image);
    packets.put(1000, VP_PORT_CORE_SPU0, {.id = VP_SPU_READ_REQUEST});
    for (const Cycle cycle : {1500, 2500}) packets.put(cycle, VP_PORT_CORE_SPU0 + 1, {.id = VP_SPU_READ_REQUEST});
  }

  /// Each call's letter, and its cycle rounded down to a multiple of 250.
  std::string calls_until(Cycle cycle) {
    run_to(cycle);
    std::string text;
    const Json metrics = watch->metrics();
    for (const std::uint32_t call : metrics.at("calls").get<std::vector<std::uint32_t>>()) {
      if (call != 0) text += static_cast<char>(call) + std::to_string((call >> 8) / 250 * 250) + ' ';
    }
    return text;
  }

  ScratchFolder folder;
  Image image;
  std::optional<FirmwareWatch> watch;
};

TEST_F(RuntimeTest, SleepsOnPendingAndCallsComponentsByRank) {
  start_with(kPendingMask, 0, 0);
  EXPECT_EQ(calls_until(4000), "P1000 p1000 ");
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kPending);
}

TEST_F(RuntimeTest, SleepsOnOverflow) {
  start_with(0, kOverflowMask, 0);
  EXPECT_EQ(calls_until(4000), "o2500 ");
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kOverflow);
}

TEST_F(RuntimeTest, DoesNotBlockWhileATimerIsArmedAndSleepsAfterwards) {
  start_with(kPendingMask, 0, 2000);
  EXPECT_EQ(calls_until(4000), "P1000 p1000 t2000 ");
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kPending);
}

TEST_F(RuntimeTest, ServesBothKindsOfMaskAndATimer) {
  start_with(kPendingMask, kOverflowMask, 3000);
  EXPECT_EQ(calls_until(4000), "P1000 p1000 o2500 t3000 ");
}

}  // namespace
}  // namespace vp::test
