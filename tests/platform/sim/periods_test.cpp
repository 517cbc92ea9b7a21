#include "platform/sim/periods.h"

#include <gtest/gtest.h>

#include <sstream>

namespace vp {
namespace {

std::array<Periods, VP_NUM_CORES> periods_between(Cycle from, Cycle to) {
  std::istringstream log(
      "iter,cycle,core,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n"
      "0,100,0,40,20,10,1,-,5\n0,100,1,7,0,0,0,H,-5\n"
      "1,200,0,38,18,8,0,H,-5\n1,200,1,2,0,0,0,-,-1\n"
      "2,300,0,6,3,1,0,-,-1\n"
      "3,400,0,1,0,0,0,-,-1\n"
      "4,500,0,0,0,0,0,R,5\n"
      "5,600,0,30,15,7,0,-,5\n"
      "6,700,0,45,22,12,2,-,5\n");
  return sort_periods(log, from, to);
}

TEST(PeriodsTest, AreSortedByTheCommandsBeforeThem) {
  const auto cores = periods_between(0, 700);
  EXPECT_EQ(cores[0].full.count, 3U);
  EXPECT_EQ(cores[0].full.llc_reads, 41);
  EXPECT_EQ(cores[0].full.llc_writes, 20);
  EXPECT_EQ(cores[0].full.mem_reads, 10);
  EXPECT_EQ(cores[0].full.mem_writes, 1);
  EXPECT_EQ(cores[0].after_halt.llc_reads, 6);
  EXPECT_EQ(cores[0].halted.llc_reads, 0.5);
  EXPECT_EQ(cores[0].after_resume.llc_reads, 30);
  EXPECT_EQ(cores[1].after_halt.llc_reads, 2);
  EXPECT_EQ(cores[1].after_resume.llc_reads, std::nullopt);
}

TEST(PeriodsTest, CountOnlyIfTheyLieWhollyInTheRegion) {
  EXPECT_EQ(periods_between(100, 699)[0].full.llc_reads, 38);
  EXPECT_EQ(periods_between(101, 699)[0].full.count, 0U);
  EXPECT_EQ(periods_between(200, 300)[0].after_halt.count, 1U);
}

}  // namespace
}  // namespace vp
