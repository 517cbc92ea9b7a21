#include "platform/instruments/regulation/poll_table.h"

#include <gtest/gtest.h>

namespace vp {
namespace {

/// A poll every 100 cycles.
void add_polls(Periods& periods) {
  const std::vector<PollRow> rows = {{{40, 20, 10, 1}},
                                     {{38, 18, 8, 0}, -5, VP_DECISION_HALT},
                                     {{6, 3, 1, 0}},
                                     {{1, 0, 0, 0}},
                                     {{}, 5, VP_DECISION_RESUME},
                                     {{30, 15, 7, 0}},
                                     {{45, 22, 12, 2}}};
  for (std::size_t poll = 0; poll < rows.size(); ++poll) periods.add(100 * (poll + 1), rows[poll]);
}

Json means_between(Cycle from, Cycle to) {
  Periods periods;
  periods.measure(from, to);
  add_polls(periods);
  return periods.means();
}

TEST(PeriodsTest, AreSortedByTheCommandsBeforeThem) {
  const Json means = means_between(0, 700);
  EXPECT_EQ(means["full"],
            Json({{"count", 3}, {"llc_reads", 41}, {"llc_writes", 20}, {"mem_reads", 10}, {"mem_writes", 1}}));
  EXPECT_EQ(means["after_halt"]["llc_reads"], 6);
  EXPECT_EQ(means["halted"]["llc_reads"], 0.5);
  EXPECT_EQ(means["after_resume"]["llc_reads"], 30);
  EXPECT_EQ(means_between(0, 500)["after_resume"]["llc_reads"], nullptr);
}

TEST(PeriodsTest, CountOnlyIfTheyLieWhollyInTheRegion) {
  EXPECT_EQ(means_between(100, 699)["full"]["llc_reads"], 38);
  EXPECT_EQ(means_between(101, 699)["full"]["count"], 0);
  EXPECT_EQ(means_between(200, 300)["after_halt"]["count"], 1);
}

TEST(PeriodsTest, ARegionThatOpensAgainHasThoseInBetween) {
  Periods periods;
  periods.measure(100, 250);
  add_polls(periods);
  periods.measure(100, kNever);
  EXPECT_EQ(periods.means(), means_between(100, 700));
}

TEST(PeriodsTest, ThoseBeforeALateStartAreForgotten) {
  Periods periods;
  add_polls(periods);
  periods.measure(700, kNever);
  EXPECT_EQ(periods.means(), Periods().means());
}

}  // namespace
}  // namespace vp
