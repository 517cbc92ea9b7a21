#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "platform/instruments/tasks/task_jobs.h"

namespace vp {
namespace {

/// Returns them sorted.
std::vector<Cycle> add_random(ResponseTimes& times, std::size_t count, Cycle range) {
  std::mt19937_64 random(count);
  std::vector<Cycle> added(count);
  for (Cycle& time : added) times.add(time = random() % range);
  std::ranges::sort(added);
  return added;
}

TEST(ResponseTimes, AgreeWithASortedList) {
  for (const std::size_t count : {1, 99, 100, 101, 5000}) {
    ResponseTimes times;
    const std::vector<Cycle> sorted = add_random(times, count, 100'000);
    EXPECT_EQ(times.least(), sorted.front());
    EXPECT_EQ(times.worst(), sorted.back());
    EXPECT_EQ(times.percentile(99), sorted[count - 1 - count / 100]);
    EXPECT_DOUBLE_EQ(times.mean(), std::accumulate(sorted.begin(), sorted.end(), 0.0) / count);
    const auto [width, counts] = times.histogram();
    std::vector<std::uint64_t> expected(sorted.back() / width + 1);
    for (const Cycle time : sorted) ++expected[time / width];
    EXPECT_EQ(counts, expected);
    EXPECT_LE(counts.size(), 64U);
  }
}

TEST(ResponseTimes, ManyAreRoundedUpALittle) {
  ResponseTimes times;
  const std::vector<Cycle> sorted = add_random(times, 50'000, 1'000'000'000);
  const Cycle exact = sorted[49'499];
  EXPECT_GT(times.percentile(99), exact);
  EXPECT_LT(times.percentile(99), exact + exact / 500);
  EXPECT_EQ(times.worst(), sorted.back());
}

TEST(TaskJobs, ADeadlineIsMissedOneCycleAfterIt) {
  TaskJobs jobs(100);
  for (const Cycle at : {0, 10, 1000}) ASSERT_TRUE(jobs.release(at));
  EXPECT_FALSE(jobs.complete(100));
  EXPECT_TRUE(jobs.complete(111));
  EXPECT_EQ(jobs.figures(1000)["jobs"], 2);
  EXPECT_EQ(jobs.figures(1100)["missed_deadlines"], 1);
  EXPECT_EQ(jobs.figures(1101)["missed_deadlines"], 2);
  EXPECT_EQ(jobs.figures(1100)["worst_response"], 101);
  EXPECT_EQ(jobs.figures(1500)["worst_response"], 500);
}

TEST(TaskJobs, APeriodGoesOnReleasingJobsThatNeverRun) {
  TaskJobs jobs(30);
  jobs.release_every(100, 50, 0);
  EXPECT_EQ(jobs.figures(80)["missed_deadlines"], nullptr);
  EXPECT_EQ(jobs.figures(380)["missed_deadlines"], 3);
  EXPECT_EQ(jobs.figures(381)["missed_deadlines"], 4);
  EXPECT_FALSE(jobs.complete(60));
  EXPECT_EQ(jobs.figures(380)["unfinished_jobs"], 3);
}

TEST(TaskJobs, APeriodStopsAfterItsCount) {
  TaskJobs jobs(30);
  jobs.release_every(100, 50, 2);
  EXPECT_EQ(jobs.figures(1000)["missed_deadlines"], 2);
  EXPECT_FALSE(jobs.complete(60));
  EXPECT_FALSE(jobs.complete(170));
  EXPECT_EQ(jobs.figures(1000)["missed_deadlines"], 0);
  EXPECT_EQ(jobs.figures(1000)["worst_response"], 20);
}

TEST(TaskJobs, RefusesToHoldReleasesWithoutEnd) {
  TaskJobs jobs(1);
  std::size_t held = 0;
  while (held <= TaskJobs::kMostPending && jobs.release(held)) ++held;
  EXPECT_EQ(held, TaskJobs::kMostPending);
}

}  // namespace
}  // namespace vp
