// The Slurm executor against stand-ins for its commands. slurm/ has the tests against a real one.

#include <csignal>

#include "tests/platform/sweep/with_sweeps.h"

namespace vp {
namespace {

using testing::HasSubstr;

// It runs the jobs before it returns. The file `fate`, a shell script, may give a job another state instead.
constexpr const char* kMockSbatch = R"sh(
[ ! -e "$MOCK/refusal" ] || { cat "$MOCK/refusal" >&2; exit 1; }
printf '[%s]' "$@" >>"$MOCK/sbatch.calls"; echo >>"$MOCK/sbatch.calls"
id=$(wc -l <"$MOCK/sbatch.calls")
while [ "${1#--}" != "$1" ]; do
  case $1 in --array=*) last=${1#*0-}; last=${last%\%*} ;; esac
  shift
done
for index in $(seq 0 "$last"); do
  state=COMPLETED
  . "$MOCK/fate"
  [ "$state" != COMPLETED ] || (cd / && SLURM_ARRAY_TASK_ID=$index sh "$@")
  [ -z "$state" ] || echo "$id $index $state" >>"$MOCK/queue"
done
echo "$id;cluster"
)sh";

class MockSlurm : public WithSweeps {
 protected:
  void SetUp() override {
    WithSweeps::SetUp();
    tool("sbatch", kMockSbatch);
    tool("squeue", R"(cat "$MOCK/queue")");
    tool("scancel", R"(echo "$@" >"$MOCK/scancel.calls")");
    tool("scontrol", "echo 'MaxArraySize            = 4'");
    write("mock/fate", "");
    write("mock/queue", "");
    const std::string folder = std::filesystem::absolute("mock");
    setenv("MOCK", folder.c_str(), 1);
    setenv("PATH", (folder + ':' + path_).c_str(), 1);
    write("s.toml", kSmallSweep);
  }
  void TearDown() override {
    setenv("PATH", path_.c_str(), 1);
    WithSweeps::TearDown();
  }

  static void tool(const std::string& name, const std::string& script) {
    write("mock/" + name, "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions("mock/" + name, std::filesystem::perms::owner_all);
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

}  // namespace
}  // namespace vp
