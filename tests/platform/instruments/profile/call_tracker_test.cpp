#include "platform/instruments/profile/call_tracker.h"

#include <gmock/gmock.h>

namespace vp {
namespace {

using Role = FunctionShape::Point::Role;
using Reach = FunctionShape::Reach;
using Status = Call::Status;
using testing::ElementsAre;

/// A function with one entry and one return.
struct Tracked {
  explicit Tracked(Reach reach, bool merged = false)
      : shape{"f", {{.reaches = {reach}}}, {{0x100, Role::kEntry}, {0x180, Role::kReturn}}},
        tracker(shape, merged,
                [this](const Call& call) { calls.emplace_back(call.number, call.events.cycles, call.status); }) {}

  void read(std::int64_t cycle, unsigned entries, unsigned returns, bool return_first = false) {
    tracker.add_hits(0, entries, false);
    tracker.add_hits(1, returns, return_first);
    tracker.take_reading({.cycles = cycle});
  }

  FunctionShape shape;
  std::vector<std::tuple<int, int, Status>> calls;
  CallTracker tracker;
};

TEST(CallTracker, CountsTheCallsBetweenTwoReadings) {
  Tracked f(Reach::kNever);
  f.read(100, 1, 0);
  f.read(300, 3, 3);
  f.read(700, 0, 1);
  EXPECT_THAT(f.calls, ElementsAre(std::tuple(1, 200, Status::kMeasured), std::tuple(2, 0, Status::kShort),
                                   std::tuple(3, 0, Status::kShort), std::tuple(4, 400, Status::kMeasured)));
}

TEST(CallTracker, NestsARecursiveCallUnlessTheReturnCameFirst) {
  Tracked f(Reach::kDirectly);
  f.read(100, 1, 0);
  f.read(200, 1, 1);
  f.read(400, 1, 1, /*return_first=*/true);
  f.read(900, 0, 1);
  EXPECT_THAT(f.calls, ElementsAre(std::tuple(2, 0, Status::kShort), std::tuple(1, 300, Status::kMeasured),
                                   std::tuple(3, 500, Status::kMeasured)));
}

TEST(CallTracker, WaitsForAReturnThatAnotherPassReportsLate) {
  Tracked f(Reach::kNever, /*merged=*/true);
  f.read(100, 1, 0);
  f.read(300, 1, 0);
  f.read(310, 0, 1);
  f.read(600, 0, 1);
  EXPECT_THAT(f.calls, ElementsAre(std::tuple(1, 210, Status::kMeasured), std::tuple(2, 290, Status::kMeasured)));
}

TEST(CallTracker, ACallThatNeverLandsDoesNotTakeInTheLaterOnes) {
  const FunctionShape shape{
      "f", {{.reaches = {Reach::kNever}}}, {{0x100, Role::kEntry}, {0x180, Role::kEscape}, {0x200, Role::kLanding}}};
  std::vector<std::tuple<int, int, Status>> calls;
  CallTracker tracker(shape, false,
                      [&](const Call& call) { calls.emplace_back(call.depth, call.events.cycles, call.status); });
  tracker.end_at_their_jumps({1});
  for (const auto& [cycle, point] : {std::pair(100, 0), {300, 1}, {600, 0}, {700, 1}, {1100, 2}}) {
    tracker.add_hits(point, 1, true);
    tracker.take_reading({.cycles = cycle});
  }
  EXPECT_THAT(calls, ElementsAre(std::tuple(0, 200, Status::kUnfinished), std::tuple(0, 500, Status::kMeasured)));
}

TEST(CallTracker, FlagsCallsThatNeverReturn) {
  Tracked f(Reach::kNever);
  f.read(100, 1, 0);
  f.read(300, 1, 0);
  f.read(350, 0, 0);
  f.tracker.finish();
  EXPECT_THAT(f.calls, ElementsAre(std::tuple(1, 200, Status::kUnfinished), std::tuple(2, 50, Status::kUnfinished)));
}

}  // namespace
}  // namespace vp
