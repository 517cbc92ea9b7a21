#include <gmock/gmock.h>

#include <map>
#include <random>

#include "tests/models/memory/ddr4_checker.h"

namespace vp::test {
namespace {

constexpr Address kRowBytes = 8192;
constexpr Address kNextRow = 16 * kRowBytes;

struct DramChannel {
  explicit DramChannel(const Ddr4Config& config = {}) : controller(config) {}

  void run_until(Cycle end) {
    while (const auto command = controller.issue_before(end)) {
      commands.push_back(*command);
      if (command->kind == DramCommand::kRead || command->kind == DramCommand::kWrite) served[command->tag] = *command;
    }
    now = end;
  }

  /// As soon as there is room. Returns its tag.
  std::uint64_t request(Channel channel, Address offset) {
    while (!controller.has_room(channel)) run_until(now + 1);
    controller.enqueue(channel, offset, requests, now);
    return requests++;
  }

  /// Of one read, when all else is long done.
  std::pair<Cycle, Ddr4Controller::Outcome> lone_read(Address offset) {
    const Cycle start = now;
    const std::uint64_t tag = request(kRead, offset);
    run_until(now + 200);
    return {served.at(tag).data_end - start, served.at(tag).outcome};
  }

  Ddr4Controller controller;
  Cycle now = 0;
  std::uint64_t requests = 0;
  std::vector<DramCommand> commands;
  std::map<std::uint64_t, DramCommand> served;
};

/// Bursts and lulls, of streams and of scattered requests.
DramChannel after_seeded_traffic(const Ddr4Config& config, unsigned seed, int requests) {
  DramChannel dram(config);
  std::mt19937 random(seed);
  Address offset = 0;
  for (int count = 0; count < requests; ++count) {
    const bool scattered = count / 100 % 2 == 0;
    offset = scattered || random() % 8 == 0 ? random() % (config.map == Ddr4Config::kMaps.back() ? 1 << 29 : 1 << 19)
                                            : (offset + 64) % (1 << 29);
    dram.request(random() % 3 == 0 ? kWrite : kRead, offset);
    if (count / 200 % 2 == 1) dram.run_until(dram.now + random() % 60);
  }
  dram.run_until(dram.now + 5000);
  return dram;
}

TEST(Ddr4Test, EachMapTakesTheBankAndTheRowFromItsOwnBits) {
  constexpr Address kOffset = 0x1ABC'DE40;
  const auto bits = [](unsigned high, unsigned low) { return kOffset % (Address{2} << high) >> low; };
  const std::array<std::pair<Address, Address>, 3> places = {
      {{bits(16, 13), bits(28, 17)}, {bits(9, 6), bits(28, 17)}, {bits(28, 25), bits(24, 13)}}};
  for (std::size_t map = 0; map < places.size(); ++map) {
    DramChannel dram({.map = std::string(Ddr4Config::kMaps.at(map))});
    dram.lone_read(kOffset);
    EXPECT_EQ(dram.commands.front().bank, places.at(map).first) << map;
    EXPECT_EQ(dram.commands.front().row, places.at(map).second) << map;
  }
}

TEST(Ddr4Test, EveryCommandKeepsTheTimingsUnderSeededTraffic) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Ddr4Config config{.map = std::string(Ddr4Config::kMaps.at(seed % 3))};
    if (seed >= 3)
      config = {.map = config.map,
                .cl = 22,
                .rcd = 9,
                .rp = 30,
                .rtp = 35,
                .wr = 5,
                .ccd_l = 11,
                .faw = 60,
                .rfc = 90,
                .refi = 1500};
    const DramChannel dram = after_seeded_traffic(config, seed, 1200);
    EXPECT_EQ(broken_rule(dram.commands, config), "") << seed;
    EXPECT_EQ(dram.served.size(), dram.requests) << seed;
  }
}

TEST(Ddr4Test, TheCheckerSeesEachTimingThatIsOneCycleShort) {
  using C = Ddr4Config;
  const std::vector<DramCommand> commands = after_seeded_traffic({}, 1, 1600).commands;
  for (const auto& [name, member] : {std::pair("CL", &C::cl),
                                     {"tRCD", &C::rcd},
                                     {"tRP", &C::rp},
                                     {"tRAS", &C::ras},
                                     {"tRTP", &C::rtp},
                                     {"tWR", &C::wr},
                                     {"tCCD_S", &C::ccd_s},
                                     {"tCCD_L", &C::ccd_l},
                                     {"tRRD_S", &C::rrd_s},
                                     {"tRRD_L", &C::rrd_l},
                                     {"tWTR_S", &C::wtr_s},
                                     {"tWTR_L", &C::wtr_l},
                                     {"tFAW", &C::faw},
                                     {"tRFC", &C::rfc}}) {
    Ddr4Config stricter;
    ++(stricter.*member);
    EXPECT_EQ(broken_rule(commands, stricter), name);
  }
  EXPECT_EQ(broken_rule(commands, {.refi = 8000}), "tREFI");
}

TEST(Ddr4Test, AMissAHitAndAConflictTakeWhatTheStandardSays) {
  DramChannel dram;
  EXPECT_THAT(dram.lone_read(0), testing::Pair(17 + 17 + 4, Ddr4Controller::kRowMiss));
  EXPECT_THAT(dram.lone_read(kRowBytes - 64), testing::Pair(17 + 4, Ddr4Controller::kRowHit));
  EXPECT_THAT(dram.lone_read(kRowBytes), testing::Pair(17 + 17 + 4, Ddr4Controller::kRowMiss));
  EXPECT_THAT(dram.lone_read(kNextRow), testing::Pair(17 + 17 + 17 + 4, Ddr4Controller::kRowConflict));
  dram.run_until(9360 + 17);
  EXPECT_THAT(dram.controller.due(), kNever);
  const std::uint64_t behind_refresh = dram.request(kRead, kNextRow);
  dram.run_until(20'000);
  EXPECT_EQ(dram.served.at(behind_refresh).at, 9360U + 17 + 420 + 17);
}

TEST(Ddr4Test, RowHitsOvertakeAConflictButNotForEver) {
  DramChannel dram;
  dram.lone_read(0);
  const std::uint64_t conflict = dram.request(kRead, kNextRow);
  for (Address line = 0; line < 100; ++line) dram.request(kRead, 64 * line);
  dram.run_until(5000);
  const auto is_ahead = [&](const auto& other) {
    return other.first > conflict && other.second.at < dram.served.at(conflict).at;
  };
  EXPECT_EQ(std::ranges::count_if(dram.served, is_ahead), 16);
}

TEST(Ddr4Test, AReadOvertakesWritesButNotOneToItsOwnLine) {
  DramChannel dram;
  const std::uint64_t write = dram.request(kWrite, 0);
  const std::uint64_t other = dram.request(kRead, 64);
  dram.run_until(18);
  const std::uint64_t same = dram.request(kRead, 0);
  dram.run_until(500);
  EXPECT_LT(dram.served.at(other).at, dram.served.at(write).at);
  EXPECT_LT(dram.served.at(write).at, dram.served.at(same).at);
}

}  // namespace
}  // namespace vp::test
