#include "models/memory/crossbar.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

#include "firmware/sdk/include/vp/regs.h"
#include "models/memory/ram.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp::test {
namespace {

/// A device that copies to memory before it answers a write, as a loosely timed accelerator does.
class Accelerator final : public Block {
 public:
  using Block::Block;

  Cycle tick(Cycle now) override {
    if (port.request(kRead) != nullptr && port.can_respond(kRead)) {
      Payload& read = port.accept(kRead);
      read.set_response_status(read_status);
      std::ranges::fill(data_of(read), 0);
      port.respond(read);
    }
    if (write_ == nullptr && port.request(kWrite) != nullptr) {
      write_ = &port.accept(kWrite);
      ++writes;
      Transfer copy = write_of(VP_DRAM_BASE + 8, 8, 42);
      copy.not_before = now + kCopyCycles;
      copy_ = &dma.post(copy);
    }
    if (write_ != nullptr && copy_->done() && port.can_respond(kWrite)) port.respond(*std::exchange(write_, nullptr));
    return now + 1;
  }

  static constexpr Cycle kCopyCycles = 100;
  SubordinatePort port{"port", *this};
  BusDriver dma{"dma", clock()};
  tlm::tlm_response_status read_status = tlm::TLM_OK_RESPONSE;
  unsigned writes = 0;

 private:
  Payload* write_ = nullptr;
  const Transfer* copy_ = nullptr;
};

struct CrossbarTest : testing::Test {
  static constexpr Address kAccelerator = 0x6000'0000;
  static constexpr Address kWord = VP_DRAM_BASE;
  static constexpr std::size_t kRamBytes = 4096;
  /// Enough to fill the RAM's queue.
  static constexpr unsigned kMasters = 6;
  static constexpr AxiFields kAdd = {.id = 1, .atomic = Atomic::kAdd};
  static constexpr AxiFields kReserve = {.id = 2, .exclusive = true};

  CrossbarTest() {
    cores.port.socket.bind(crossbar.add_manager("cores", 0, VP_NUM_CORES));
    unsigned source = VP_NUM_CORES + 1;
    accelerator.dma.port.socket.bind(crossbar.add_manager("dma", source));
    while (masters.size() < kMasters) {
      const std::string name = "master" + std::to_string(++source);
      masters.emplace_back(name.c_str(), clock).port.socket.bind(crossbar.add_manager(name, source));
    }
    crossbar.add_subordinate().bind(ram.bus());
    crossbar.map(VP_DRAM_BASE, kRamBytes);
    crossbar.add_subordinate().bind(accelerator.port.socket);
    crossbar.map(kAccelerator, 8);
  }

  /// Returns the last of `bursts` bursts.
  static const Transfer& stream(BusDriver& master, Channel channel, unsigned bursts) {
    const Transfer* last = nullptr;
    for (unsigned burst = 0; burst < bursts; ++burst) {
      Transfer transfer =
          read_of(kWord + kMaxBurstBytes, kMaxBurstBytes, {.id = static_cast<std::uint16_t>(burst % 4)});
      transfer.channel = channel;
      last = &master.post(transfer);
    }
    return *last;
  }

  /// Each request may have to wait for the four bursts of 8 beats that each master has open.
  void expect_short_waits(Channel channel) {
    for (BusDriver& master : masters) stream(master, channel, 300);
    for (const Transfer& request : {write_of(kWord, 8, 1, kAdd), read_of(kWord, 8, kReserve)}) {
      clock.run(100);
      EXPECT_LT(cores.run(request).latency(), 400U);
    }
  }

  FreshKernel kernel;
  Clock clock{"clock", {}};
  Crossbar crossbar{"crossbar", clock, {}, [](const UnmappedAccess&) { ADD_FAILURE(); }};
  Ram ram{"ram", clock, VP_DRAM_BASE, kRamBytes, {.read_cycles = 20, .write_cycles = 20}};
  Accelerator accelerator{"accelerator", clock};
  BusDriver cores{"cores", clock};
  std::deque<BusDriver> masters;
};

TEST_F(CrossbarTest, StreamsOfWritesStarveNoAtomic) { expect_short_waits(kWrite); }

TEST_F(CrossbarTest, StreamsOfReadsStarveNoAtomic) { expect_short_waits(kRead); }

TEST_F(CrossbarTest, AtomicsWithoutPauseStarveNoMaster) {
  constexpr unsigned kAdds = 200;
  const Transfer* last_add = nullptr;
  for (unsigned add = 0; add < kAdds; ++add) {
    last_add = &cores.post(write_of(kWord, 8, 1, {.id = static_cast<std::uint16_t>(add % 4), .atomic = Atomic::kAdd}));
  }
  const Transfer& last_write = stream(masters[0], kWrite, 20);
  const Transfer& last_read = stream(masters[1], kRead, 20);
  cores.drain();
  EXPECT_LT(last_write.answered, last_add->answered / 2);
  EXPECT_LT(last_read.answered, last_add->answered / 2);
  EXPECT_EQ(last_add->value(), kAdds - 1);
}

TEST_F(CrossbarTest, AMastersWriteNeverFallsInsideAnAtomic) {
  for (Cycle offset = 0; offset < 80; ++offset) {
    cores.write64(kWord, 0);
    Transfer add = write_of(kWord, 8, 1, kAdd);
    Transfer store = write_of(kWord, 8, 10);
    add.not_before = clock.now() + 30;
    store.not_before = clock.now() + offset;
    masters[0].post(store);
    const std::uint64_t old = cores.run(add).value();
    masters[0].drain();
    EXPECT_EQ(cores.read64(kWord), old == 10 ? 11U : 10U) << offset;
  }
}

TEST_F(CrossbarTest, ADeviceMayWriteToMemoryBeforeItAnswersWhateverWaitsForIt) {
  const std::array starts = {write_of(kAccelerator, 8, 1), write_of(kAccelerator, 8, 1, {.atomic = Atomic::kSet})};
  for (const Transfer& start : starts) {
    for (const Address reserved : {kWord, kAccelerator}) {
      for (unsigned waiting = 0; waiting < 4; ++waiting) {
        cores.write64(kWord + 8, 0);
        const Transfer& started = cores.post(start);
        clock.run(Accelerator::kCopyCycles / 2);
        if ((waiting & 1) != 0) cores.post(read_of(reserved, 8, kReserve));
        if ((waiting & 2) != 0) cores.post(write_of(kWord, 8, 1, kAdd));
        clock.run(10 * Accelerator::kCopyCycles);
        ASSERT_TRUE(started.done()) << "start " << &start - starts.data() << ", waiting " << waiting;
        EXPECT_EQ(cores.read64(kWord + 8), 42U);
      }
    }
  }
}

TEST_F(CrossbarTest, AnAtomicWhoseReadIsRefusedWritesNothing) {
  accelerator.read_status = tlm::TLM_COMMAND_ERROR_RESPONSE;
  const Transfer& refused = cores.run(write_of(kAccelerator, 8, 1, kAdd));
  EXPECT_FALSE(refused.ok);
  EXPECT_EQ(refused.value(), 0U);
  EXPECT_EQ(accelerator.writes, 0U);
  EXPECT_TRUE(cores.run(write_of(kWord, 8, 1, kAdd)).ok);
}

}  // namespace
}  // namespace vp::test
