#include "models/bus/word_port.h"

#include <gtest/gtest.h>

#include <map>

#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

struct Registers : Block {
  using Block::Block;
  Cycle tick(Cycle /*now*/) override {
    if (const WordAccess* access = port.poll()) port.complete(serve(*access));
    return kNever;
  }
  std::uint32_t serve(const WordAccess& access) {
    std::uint32_t& word = words[access.address];
    if (access.write) word = access.merged(word);
    return word;
  }
  WordPort port{"port", *this, [this](const WordAccess& access) { return serve(access); }};
  std::map<Address, std::uint32_t> words;
};

struct WordPortTest : testing::Test {
  WordPortTest() { bus.port.socket.bind(device.port.socket()); }
  test::FreshKernel kernel;
  Clock clock{"clock"};
  test::BusDriver bus{"bus", clock};
  Registers device{"device", clock};
};

TEST_F(WordPortTest, TakesACyclePerWord) {
  EXPECT_EQ(bus.run(test::write_of(0x100, 4, 1)).latency(), 2U);
  EXPECT_EQ(bus.run(test::write_of(0x108, 8, 0x1122334455667788)).latency(), 3U);
  EXPECT_EQ(device.words[0x108], 0x55667788U);
  EXPECT_EQ(device.words[0x10C], 0x11223344U);
  EXPECT_EQ(bus.read64(0x108), 0x1122334455667788U);
}

TEST_F(WordPortTest, PutsNarrowAccessesInTheirLanes) {
  bus.write32(0x100, 0xAABBCCDD);
  bus.run(test::write_of(0x102, 1, 0x11));
  EXPECT_EQ(device.words[0x100], 0xAA11CCDDU);
  EXPECT_EQ(bus.run(test::read_of(0x102, 2)).value(), 0xAA11U);
}

TEST_F(WordPortTest, AnswersAReadAndAWriteThatComeTogether) {
  const test::Transfer& write = bus.post(test::write_of(0x100, 4, 5));
  const test::Transfer& read = bus.post(test::read_of(0x100, 4));
  bus.drain();
  EXPECT_EQ(read.answered + 1, write.answered);
}

TEST_F(WordPortTest, ServesDebugTransportBeforeTheFirstCycle) {
  bus.poke(0x101, {1, 2, 3, 4, 5});
  EXPECT_EQ(bus.peek32(0x100), 0x03020100U);
  EXPECT_EQ(bus.peek32(0x104), 0x0504U);
  EXPECT_EQ(clock.elapsed(), 0U);
  EXPECT_EQ(bus.read32(0x104), 0x0504U);
}

}  // namespace
}  // namespace vp
