#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

#include "models/bus/initiator_bridge.h"
#include "models/bus/interrupt_bridge.h"
#include "models/bus/target_bridge.h"
#include "platform/soc/soc.h"
#include "tests/models/bus/outside_initiator.h"
#include "tests/models/bus/schedules.h"
#include "tests/support/has_rtl.h"
#include "tests/support/kernel.h"

namespace vp::test {
namespace {

/// Hart 0 uses a device, sleeps until a master has written to DRAM and interrupts, and copies that word to the device.
/// Returns when the copy arrives.
sc_core::sc_time run_with_outside_models(const ClockConfig& schedule, Fidelity fidelity) {
  constexpr Address kDevice = 0x6000'0000;
  constexpr unsigned kSource = 5;
  constexpr std::uint32_t kProgram[] = {
      0x600002b7,  // lui t0,0x60000
      0x04100313,  // li t1,65
      0x006282a3,  // sb t1,5(t0)
      0x0042d503,  // lhu a0,4(t0)
      0x00a2a02f,  // amoadd.w zero,a0,(t0)
      0x00100313,  // li t1,1
      0x00b31313,  // sll t1,t1,0xb
      0x30432073,  // csrs mie,t1
      0x10500073,  // wfi
      0x0ff0000f,  // fence: the master is not coherent, and the load could run ahead
      0x00001317,  // auipc t1,0x1
      0xfd832503,  // lw a0,-40(t1)
      0x00a2a423,  // sw a0,8(t0)
      0x0000006f,  // j .
  };
  SocConfig config;
  config.clock = schedule;
  for (auto& tile : config.tiles) tile.fidelity = Fidelity::kFast;
  config.spu_fidelity = config.apmu.fidelity = Fidelity::kFast;
  config.tiles[0].fidelity = config.llc.fidelity = fidelity;
  const FreshKernel kernel;
  Soc soc(config, {});

  outside::Memory device("device", outside::TargetStyle::kWaits, outside::SocketKind::kSimple);
  device.latency = ns(120);
  TargetBridge<32> device_bridge("device_bridge", soc.clock, {.base = kDevice});
  device_bridge.socket.bind(*device.socket);
  soc.memory.attach(device_bridge.bus(), kDevice, 0x1000);

  outside::Initiator<kBusBits> master("master", outside::InitiatorStyle::kBlocks);
  soc.declare(Manager{"master", 5});
  InitiatorBridge<kBusBits> master_bridge("master_bridge", soc.clock);
  master.socket.bind(master_bridge.socket);
  soc.add_manager("master", master_bridge.bus());

  sc_core::sc_signal<bool> done("done");
  InterruptBridge done_bridge("done_bridge", soc.clock);
  done_bridge.bind(done);
  soc.declare(Interrupt{"done", kSource});
  soc.connect_irq("done", done_bridge.interrupt);

  const outside::Process process("process", [&] {
    sc_core::wait(ns(50'010));
    outside::Access write(tlm::TLM_WRITE_COMMAND, VP_DRAM_BASE + 0xFFF, {1, 2, 3, 4, 5}, {0xFF, 0xFF, 0});
    EXPECT_EQ(master.run(write), tlm::TLM_OK_RESPONSE);
    done = true;
  });

  soc.core(0).tile.start_at(VP_DRAM_BASE);
  soc.clock.elaborate();
  for (unsigned index = 0; index < std::size(kProgram); ++index) soc.poke32(VP_DRAM_BASE + 4 * index, kProgram[index]);
  soc.poke32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * kSource, 1);
  soc.poke32(VP_PLIC_BASE + VP_PLIC_ENABLE, 1U << kSource);
  soc.poke32(kDevice, 7);
  soc.poke32(kDevice + 4, 0xDDCCBBAA);

  soc.clock.run(900);
  EXPECT_EQ(device.requests, 4U) << "a store, a load, and the two halves of the atomic";
  EXPECT_FALSE(soc.clock.idle());
  soc.clock.run(500);
  EXPECT_THAT(std::vector(device.bytes.begin(), device.bytes.begin() + 12),
              testing::ElementsAre(0xAA + 7, 0x41, 0, 0, 0xAA, 0x41, 0xCC, 0xDD, 2, 0, 4, 5));
  return device.last_request;
}

TEST(OutsideModelsTest, AHartSleepsUntilAMasterInterruptsInTheSameCycleWithAnySchedule) {
  const sc_core::sc_time arrival = run_with_outside_models({}, Fidelity::kFast);
  EXPECT_GT(arrival, ns(50'010));
  for (const ClockConfig& schedule : kSchedules) EXPECT_EQ(run_with_outside_models(schedule, Fidelity::kFast), arrival);
  if (kHasRtl) {
    EXPECT_EQ(run_with_outside_models({}, Fidelity::kRtl), arrival);
  }
}

}  // namespace
}  // namespace vp::test
