// The Slurm executor against stand-ins for its commands. slurm/ has the tests against a real one.

#include <csignal>

#include "platform/experiment/slurm/client.h"
#include "tests/platform/experiment/sweep/with_sweeps.h"

namespace vp {
namespace {

using testing::HasSubstr;

// It runs the jobs before it returns. Shell scripts can interfere: `admission` before the jobs are queued, `fate` to
// give one another state and a reason, and `answer` afterwards. Each cluster has a queue of its own.
constexpr const char* kMockSbatch = R"sh(
echo >>"$MOCK/attempts"
attempt=$(wc -l <"$MOCK/attempts")
cluster=$SBATCH_CLUSTERS
words=$(printf '[%s]' "$@")
while [ "${1#--}" != "$1" ]; do
  case $1 in
    --array=*) last=${1#*0-}; last=${last%\%*} ;;
    --clusters=*) cluster=${1#*=} ;;
    --qu*) quiet=1 ;;
  esac
  shift
done
cluster=${cluster##*,}
[ ! -e "$MOCK/refusal" ] || { cat "$MOCK/refusal" >&2; exit 1; }
refuse() { echo "sbatch: error: Batch job submission failed: $1" >&2; exit 1; }
. "$MOCK/admission"
printf '%s\n' "$words" >>"$MOCK/sbatch.calls"
id=$(wc -l <"$MOCK/sbatch.calls")
printf '%s %s\n' "$id" "$1" >>"$MOCK/scripts$cluster"
for index in $(seq 0 "$last"); do
  state=COMPLETED reason=None
  . "$MOCK/fate"
  date +%s%N >>"$MOCK/records"
  [ "$state" != COMPLETED ] || (cd / && SLURM_ARRAY_TASK_ID=$index sh "$@")
  [ -z "$state" ] || echo "$id $index $state $reason" >>"$MOCK/queue$cluster"
done
. "$MOCK/answer"
[ -n "$quiet" ] || echo "$id${cluster:+;$cluster}"
)sh";

constexpr const char* kMockSqueue = R"sh(
. "$MOCK/outage"
for word; do
  case $word in
    --clusters=*) clusters=${word#*=} ;;
    '--format=%F %K %T %r') table=queue ;;
    '--format=%F %o') table=scripts ;;
  esac
done
[ -n "$clusters" ] || exec cat "$MOCK/$table"
for cluster in $(echo "$clusters" | tr , ' '); do
  echo "CLUSTER: $cluster"
  [ ! -e "$MOCK/$table$cluster" ] || cat "$MOCK/$table$cluster"
done
)sh";

class MockSlurm : public WithSweeps {
 protected:
  void SetUp() override {
    WithSweeps::SetUp();
    tool("sbatch", kMockSbatch);
    tool("squeue", kMockSqueue);
    tool("scancel", R"(echo "$@" >>"$MOCK/scancel.calls")");
    tool("scontrol", "echo 'MaxArraySize            = 4'");
    for (const std::string file : {"admission", "fate", "answer", "outage", "queue", "scripts"})
      write("mock/" + file, "");
    for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) unsetenv(variable);
    const std::string folder = std::filesystem::absolute("mock");
    setenv("MOCK", folder.c_str(), 1);
    setenv("PATH", (folder + ':' + path_).c_str(), 1);
    write("s.toml", kSmallSweep);
  }
  void TearDown() override {
    setenv("PATH", path_.c_str(), 1);
    unsetenv("SBATCH_CLUSTERS");
    WithSweeps::TearDown();
  }

  static void tool(const std::string& name, const std::string& script) {
    write("mock/" + name, "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions("mock/" + name, std::filesystem::perms::owner_all);
  }
  /// Six runs of a few cycles each.
  static std::vector<std::string> brief(std::vector<std::string> more = {}) {
    write("main.c", "int main(void) { return 0; }");
    write("s.toml",
          "format = 1\nfidelity = 'fast'\nbaseline = false\ncore0.program = 'main.c'\n"
          "[[axis]]\nkey = 'dram.read_cycles'\nvalues = { from = 6, to = 11, step = 1 }");
    more.insert(more.end(), {"--executor", "slurm", "--no-cache"});
    return more;
  }
  static void forget_calls() {
    for (const std::string file : {"attempts", "sbatch.calls", "scancel.calls", "queue", "scripts"})
      write("mock/" + file, "");
  }
  /// The option --array of each call, with spaces between them.
  static std::string arrays() {
    const std::string calls = read("mock/sbatch.calls");
    std::string found;
    for (std::size_t at = calls.find("--array="); at != std::string::npos; at = calls.find("--array=", at + 1)) {
      found += (found.empty() ? "" : " ") + calls.substr(at + 8, calls.find(']', at) - at - 8);
    }
    return found;
  }

 private:
  std::string path_ = std::getenv("PATH");
};

TEST_F(MockSlurm, GivesTheLocalTableInArraysOfTheAllowedSizeDespiteLostJobs) {
  write("mock/fate", "case $id.$index in 1.2) state=NODE_FAIL ;; 2.0) state= ;; esac");
  const std::string awkward = "a b'\"$(touch gone)%j";
  const Exited exited = sweep(awkward, {"--executor", "slurm", "--slurm", "comment=x; y"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-3 0-1 0-0 0-0");
  EXPECT_THAT(read("mock/sbatch.calls"), HasSubstr("[--comment=x; y]"));
  EXPECT_THAT(exited.err, HasSubstr("submitted again, since its Slurm job 1_2 ended as NODE_FAIL"));
  EXPECT_FALSE(std::filesystem::exists("mock/scancel.calls"));
  ASSERT_EQ(sweep("local").code, 0);
  EXPECT_EQ(read(awkward + "/sweep.csv"), read("local/sweep.csv"));
  EXPECT_THAT(sweep(awkward).err, HasSubstr("6 in the cache, 0 to simulate"));
}

TEST_F(MockSlurm, GivesUpAfterTheRetriesAndKeepsToTheJobLimit) {
  write("mock/fate", "state=OUT_OF_MEMORY");
  const Exited exited = sweep("a", {"--executor", "slurm", "--retries", "1", "--jobs", "2"});
  EXPECT_EQ(exited.code, 3);
  EXPECT_EQ(arrays(), "0-3%2 0-3%2 0-3%2");
  EXPECT_THAT(read("a/results.json"), HasSubstr("ended as OUT_OF_MEMORY"));
}

TEST_F(MockSlurm, CtrlCCancelsItsArrays) {
  write("mock/fate", "state=PENDING");
  VpProcess process(arguments("a", {"--executor", "slurm"}));
  ASSERT_TRUE(eventually([] { return arrays() == "0-3 0-1"; }));
  process.signal_group(SIGINT);
  EXPECT_EQ(process.wait().signal, SIGINT);
  EXPECT_EQ(read("mock/scancel.calls"), "1 2\n");
}

TEST_F(MockSlurm, WaitsOutALimitOnSubmissionsAndASilentController) {
  write("mock/fate", R"(echo "QOSMaxSubmitJobPerUserLimit" >"$MOCK/refusal")");
  tool("squeue", R"(rm -f "$MOCK/refusal"; exit 1)");
  const Exited exited = sweep("a", {"--executor", "slurm"});
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-3 0-1");
  EXPECT_THAT(exited.err, HasSubstr("the rest will wait: QOSMaxSubmitJobPerUserLimit"));
}

TEST_F(MockSlurm, ANodeWithOtherSourcesGivesNoResult) {
  write("main.c", "int main(void) { return 0; }");
  write("s.toml", "format = 1\nfidelity = 'fast'\ncore0.program = 'main.c'");
  write("mock/fate", R"(echo 'int main(void) { return 1; }' >"$MOCK/../main.c")");
  const Exited exited = sweep("a", {"--executor", "slurm", "--retries", "0"});
  EXPECT_EQ(exited.code, 3);
  EXPECT_THAT(exited.err, HasSubstr("no longer what it was when the sweep began"));
}

TEST_F(MockSlurm, PassesOnWhyItCannotSubmit) {
  write("mock/refusal", "sbatch: error: invalid partition specified: long");
  Exited exited = sweep("a", {"--executor", "slurm"});
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, HasSubstr("invalid partition specified: long"));
  tool("scontrol", "echo 'Unable to contact slurm controller' >&2; exit 1");
  exited = sweep("a", {"--executor", "slurm"});
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, HasSubstr("Unable to contact"));
}

TEST_F(MockSlurm, ReplacesAJobThatIsHeldAfterAFailedProlog) {
  write("mock/fate", "[ $id.$index != 1.2 ] || state=PENDING reason='launch failed requeued held'");
  const Exited exited = sweep("a", brief());
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-3 0-1 0-0");
  EXPECT_EQ(read("mock/scancel.calls"), "1_2\n");
  EXPECT_THAT(exited.err, HasSubstr("1_2 was held (launch failed requeued held)"));
}

TEST_F(MockSlurm, NeitherAwaitsNorReplacesAJobThatAPersonHolds) {
  write("mock/fate",
        "case $id.$index in 1.1) state=PENDING reason=JobHeldAdmin ;; "
        "1.2) state=PENDING reason=JobHeldUser ;; esac");
  EXPECT_EQ(sweep("a", brief()).code, 3);
  EXPECT_EQ(arrays(), "0-3 0-1");
  EXPECT_EQ(read("mock/scancel.calls"), "1_1 1_2\n");
  EXPECT_THAT(read("a/results.json"), HasSubstr("was held (JobHeldAdmin)"));
}

TEST_F(MockSlurm, EndsWhenItsJobsCanNeverStart) {
  write("mock/fate", "state=PENDING reason=PartitionTimeLimit");
  const Exited exited = sweep("a", brief());
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, HasSubstr("will never start the job 1_0: PartitionTimeLimit"));
  EXPECT_EQ(read("mock/scancel.calls"), "1 2\n");
}

TEST_F(MockSlurm, SaysWhyJobsWaitIfTheyMayStillStart) {
  for (const std::string reason : {"PartitionDown", "JobHeldUser"}) {
    forget_calls();
    write("mock/fate", "state=PENDING reason=" + reason);
    VpProcess process(arguments("a", brief({"--slurm", "hold"})));
    EXPECT_EQ(process.await_error_line("Slurm's reason is: "), reason);
    process.signal_group(SIGINT);
    EXPECT_EQ(process.wait().signal, SIGINT);
    EXPECT_EQ(read("mock/scancel.calls"), "1 2\n");
  }
}

TEST_F(MockSlurm, OutlastsAPassingErrorOfSbatch) {
  for (const std::string error : {"Unable to contact slurm controller (connect failure)", "A site's own trouble"}) {
    forget_calls();
    write("mock/admission", "[ $attempt != 1 ] || refuse \"" + error + '"');
    const Exited exited = sweep("a", brief());
    EXPECT_EQ(exited.code, 0) << exited.err;
    EXPECT_EQ(arrays(), "0-3 0-1");
  }
}

TEST_F(MockSlurm, SubmitsNothingTwiceWhenOnlyTheAnswerIsLost) {
  write("mock/answer", R"(touch "$MOCK/down"; refuse 'Socket timed out on send/recv operation')");
  write("mock/outage", R"(! rm "$MOCK/down" || exit 1)");
  write("mock/scripts", "77 /somebody/else/job.sh\n");
  const Exited exited = sweep("a", brief());
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-3 0-1");
  EXPECT_FALSE(std::filesystem::exists("mock/scancel.calls"));
}

TEST_F(MockSlurm, CtrlCCancelsAnArrayWhoseIdNeverCame) {
  write("mock/fate", "state=PENDING");
  write("mock/answer", "kill -INT $PPID; refuse 'Socket timed out on send/recv operation'");
  EXPECT_EQ(sweep("a", brief()).signal, SIGINT);
  EXPECT_EQ(read("mock/scancel.calls"), "1\n");
}

TEST_F(MockSlurm, FindsAnArraySizeWithinTheSitesLimit) {
  write("mock/admission", "[ $last -lt 3 ] || refuse QOSMaxSubmitJobPerUserLimit");
  const Exited exited = sweep("a", brief());
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-1 0-1 0-1");
}

TEST_F(MockSlurm, CountsFinishedJobsUntilTheControllerForgetsThem) {
  tool("scontrol", R"(printf 'MaxArraySize = 4\nMaxJobCount = 6\nMinJobAge = 1 sec\n')");
  write("mock/records", "");
  write("mock/admission", R"sh(
for ended in $(cat "$MOCK/records"); do
  [ $(($(date +%s%N) - ended)) -ge 1000000000 ] || touch "$MOCK/over_half"
done)sh");
  const Exited exited = sweep("a", brief());
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-2 0-2");
  EXPECT_FALSE(std::filesystem::exists("mock/over_half"));
}

TEST_F(MockSlurm, FollowsItsJobsToAnotherCluster) {
  tool("scontrol", R"(case $1 in --clusters=far) echo MaxArraySize = 3 ;; *) echo MaxArraySize = 4 ;; esac)");
  write("mock/fate", "[ $id.$index != 1.2 ] || state=PENDING reason='launch failed requeued held'");
  write("mock/answer", "[ $id != 1 ] || refuse 'Socket timed out on send/recv operation'");
  for (const bool by_option : {false, true}) {
    forget_calls();
    write("mock/queuefar", "");
    setenv("SBATCH_CLUSTERS", by_option ? "near" : "far", 1);
    const Exited exited = sweep("a", by_option ? brief({"--slurm", "clusters=near,far"}) : brief());
    EXPECT_EQ(exited.code, 0) << exited.err;
    EXPECT_EQ(arrays(), "0-2 0-2 0-0");
    EXPECT_EQ(read("mock/scancel.calls"), "--clusters=far 1_2\n");
  }
}

TEST_F(MockSlurm, QuietLosesNoId) {
  write("mock/outage", "exit 1");
  const Exited exited = sweep("a", brief({"--slurm", "quiet", "--slurm", "qui"}));
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(arrays(), "0-3 0-1");
}

TEST(SlurmMessages, TellLimitsOnOneJobFromThoseThatPass) {
  using slurm::JobOutlook;
  for (const char* reason : {"QOSMaxWallDurationPerJobLimit", "AssocMaxMemPerNode", "QOSMinGRES", "BadConstraints",
                             "DependencyNeverSatisfied"}) {
    EXPECT_EQ(slurm::outlook_of("PENDING", reason), JobOutlook::kNeverStarts) << reason;
  }
  for (const char* reason : {"QOSMaxJobsPerUserLimit", "QOSMaxNodePerUserLimit", "AssocMaxJobsLimit", "Dependency",
                             "QOSUsageThreshold", "ReqNodeNotAvail, Reserved for maintenance"}) {
    EXPECT_EQ(slurm::outlook_of("PENDING", reason), JobOutlook::kDelayed) << reason;
  }
  EXPECT_EQ(slurm::outlook_of("PENDING", "JobHoldMaxRequeue"), JobOutlook::kHeldAfterFailure);
  EXPECT_EQ(slurm::outlook_of("SPECIAL_EXIT", "JobHeldUser"), JobOutlook::kHeldAfterFailure);
  EXPECT_EQ(slurm::outlook_of("RUNNING", "PartitionTimeLimit"), JobOutlook::kUnderWay);
}

}  // namespace
}  // namespace vp
