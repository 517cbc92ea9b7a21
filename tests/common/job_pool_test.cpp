#include "common/job_pool.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>

namespace vp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Recorder : JobObserver {
  void started(std::size_t job) override {
    order.push_back(job);
    most_at_once = std::max(most_at_once, order.size() - outcomes.size());
  }
  void console(std::size_t job, std::string_view bytes) override { consoles[job] += bytes; }
  void progress(std::size_t /*job*/, std::uint64_t cycle) override {
    cycles.push_back(cycle);
    if (signal_on_progress != 0) kill(getpid(), signal_on_progress);
  }
  void ended(std::size_t job, const JobOutcome& outcome) override { outcomes[job] = outcome; }
  void activity(std::size_t job, std::string_view text) override { consoles[job] += text; }
  void warning(std::size_t job, std::string_view text) override { consoles[job] += text; }
  void interrupted(std::size_t job, std::string_view state) override { states[job] = state; }

  int signal_on_progress = 0;
  std::vector<std::size_t> order;
  std::size_t most_at_once = 0;
  std::map<std::size_t, std::string> consoles;
  std::map<std::size_t, std::string> states;
  std::vector<std::uint64_t> cycles;
  std::map<std::size_t, JobOutcome> outcomes;
};

std::string succeed(const JobChannel& /*channel*/) { return "done"; }

std::string never_end(const JobChannel& channel) {
  channel.progress(1);
  while (!channel.interrupted()) usleep(1000);
  throw std::runtime_error("where it was");
}

TEST(JobPool, CarriesAnyBytesOfAnyLength) {
  std::string bytes;
  for (int i = 0; i < 300'000; ++i) bytes += static_cast<char>(i % 251);
  const Job job = [&bytes](const JobChannel& channel) {
    channel.progress(7);
    channel.console(bytes);
    channel.console("!");
    channel.progress(UINT64_MAX);
    return bytes;
  };
  Recorder recorder;
  run_jobs({job}, 1, recorder, StopSignals());
  EXPECT_TRUE(recorder.consoles[0] == bytes + "!");
  EXPECT_TRUE(recorder.outcomes[0].result == bytes);
  EXPECT_THAT(recorder.cycles, ElementsAre(7, UINT64_MAX));
}

TEST(JobPool, ThinsOutProgressButKeepsItsEndsEvenInAFault) {
  constexpr std::uint64_t kReports = 100'000;
  const Job job = [](const JobChannel& channel) -> std::string {
    for (std::uint64_t cycle = 1; cycle <= kReports; ++cycle) channel.progress(cycle);
    throw std::runtime_error("disk full");
  };
  Recorder recorder;
  run_jobs({job}, 1, recorder, StopSignals());
  ASSERT_THAT(recorder.cycles.size(), testing::AllOf(testing::Ge(2), testing::Lt(kReports / 100)));
  EXPECT_EQ(recorder.cycles.front(), 1);
  EXPECT_EQ(recorder.cycles.back(), kReports);
}

TEST(JobPool, StartsInOrderAndKeepsToTheLimit) {
  Recorder recorder;
  run_jobs(std::vector<Job>(5, succeed), 2, recorder, StopSignals());
  EXPECT_THAT(recorder.order, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_EQ(recorder.most_at_once, 2);
  EXPECT_EQ(recorder.outcomes.size(), 5);
}

TEST(JobPool, AJobThatBreaksFailsAlone) {
  const Job killed = [](const JobChannel&) { return std::to_string(raise(SIGKILL)); };
  const Job throwing = [](const JobChannel&) -> std::string { throw std::runtime_error("disk full"); };
  const Job exiting = [](const JobChannel&) -> std::string { _exit(0); };
  Recorder recorder;
  run_jobs({killed, throwing, exiting, succeed}, 2, recorder, StopSignals());
  EXPECT_THAT(recorder.outcomes[0].fault, HasSubstr("signal 9"));
  EXPECT_EQ(recorder.outcomes[1].fault, "disk full");
  EXPECT_THAT(recorder.outcomes[2].fault, HasSubstr("no result"));
  EXPECT_EQ(recorder.outcomes[3].result, "done");
}

TEST(JobPool, AStopSignalLeavesNoChild) {
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) {
    Recorder recorder;
    recorder.signal_on_progress = signal;
    EXPECT_THAT([&] { run_jobs(std::vector<Job>(3, never_end), 2, recorder, StopSignals()); },
                testing::Throws<Interrupted>(testing::Property(&Interrupted::signal, signal)));
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
    EXPECT_THAT(recorder.order, ElementsAre(0, 1));
    EXPECT_EQ(recorder.states.size(), signal == SIGPIPE ? 0 : 2);
    EXPECT_THAT(recorder.outcomes, testing::IsEmpty());
  }
}

TEST(JobPool, AJobThatDoesNotAnswerAStopSignalIsKilled) {
  const Job deaf = [](const JobChannel& channel) -> std::string {
    channel.progress(1);
    for (;;) pause();
  };
  Recorder recorder;
  recorder.signal_on_progress = SIGINT;
  EXPECT_THROW(run_jobs({deaf, never_end}, 2, recorder, StopSignals()), Interrupted);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
  EXPECT_THAT(recorder.states, ElementsAre(testing::Pair(1, "where it was")));
}

TEST(JobPool, GoesOnUnderNohup) {
  const auto earlier = std::signal(SIGHUP, SIG_IGN);
  const Job job = [](const JobChannel& channel) {
    channel.progress(1);
    return "done";
  };
  Recorder recorder;
  recorder.signal_on_progress = SIGHUP;
  run_jobs({job}, 1, recorder, StopSignals());
  EXPECT_EQ(recorder.outcomes[0].result, "done");
  EXPECT_EQ(std::signal(SIGHUP, earlier), SIG_IGN);
}

}  // namespace
}  // namespace vp
