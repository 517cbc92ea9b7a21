// The boot, the user's own parts, the console, snapshots and GDB.
#include <fmt/core.h>

#include <regex>

#include "common/cache_dir.h"
#include "common/process.h"
#include "tests/linux/linux_run.h"
#include "tests/support/has_rtl.h"

namespace vp {
namespace {

std::string shell(const std::string& script) {
  const ProcessOutput output = run_process({"bash", "-ec", script});
  EXPECT_TRUE(output.succeeded) << output.out;
  return output.out;
}

TEST(LinuxSystem, RunsStartFromOneBootedStateWhateverTheirTiming) {
  const LinuxRun usual("core0.commands = 'dmesg | grep init.process'");
  const LinuxRun slower("core0.commands = 'dmesg | grep init.process'\ndram.read_cycles = 40\nllc.sets = 256");
  // The guest's clock would show a boot with slower memory.
  const auto boot_log = [](const LinuxRun& run) { return run.console().substr(0, run.console().find("init process")); };
  EXPECT_EQ(boot_log(slower), boot_log(usual));
  EXPECT_THAT(slower.console(), HasSubstr("] Run /init as init process"));
  EXPECT_THAT(slower.console(), Not(HasSubstr("OpenSBI")));
  EXPECT_GT(slower.runs["main"]["cores"][0]["mean_read_latency"], usual.runs["main"]["cores"][0]["mean_read_latency"]);
}

TEST(LinuxSystem, BootsTheUsersOwnKernelTreeAndInitramfs) {
  const ScratchFolder own;
  write_whole_file(own.path() / "list", "dir /dev 755 0 0\nnod /dev/console 600 0 0 c 5 1\nfile /init init 755 0 0\n");
  shell(fmt::format(R"(cd '{0}'
riscv64-linux-gnu-objcopy -O binary -R .note -R .comment '{1}/vmlinux' Image
riscv64-linux-gnu-gcc -static -s -Os -Wl,--gc-sections -o init '{2}power_off.c'
'{1}/usr/gen_init_cpio' list >initramfs.cpio)",
                    own.path().string(), (cache_dir("linux") / "kernel").string(), kLinuxGuests));
  const std::string lines = fmt::format(R"(soc.cores = 1
linux = {{ kernel = '{0}/Image', initramfs = '{0}/initramfs.cpio', bootargs = 'console=ttyS0 quiet -- "hi"' }}
)",
                                        own.path().string());
  const std::string tree = own.path() / "own.dts";
  const std::string generated = LinuxRun(lines, {"--max-cycles", "1"}).file("soc.dts");
  write_whole_file(tree, std::regex_replace(generated, std::regex("0x8000000>"), "0x4000000>"));

  const LinuxRun run(lines, {"--set", "linux.tree=" + tree});
  EXPECT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_THAT(run.console(), HasSubstr("own init, hi, below 100 MiB"));

  for (const auto& [setting, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"linux.kernel=" + tree, "no Linux kernel for RISC-V"},
           {"linux.tree=" + (own.path() / "list").string(), "dtc cannot read"},
           {"linux.initramfs=" + own.path().string(), "cannot read the file of linux.initramfs"},
           {"core0.commands=ls", "its own /init decides"}}) {
    const LinuxRun refused(lines, {"--set", setting});
    EXPECT_EQ(refused.exited.code, 2) << setting;
    EXPECT_THAT(refused.exited.err, HasSubstr(message));
  }
}

TEST(LinuxSystem, TheConsoleGivesAShell) {
  const ScratchFolder out;
  const std::string said =
      shell(fmt::format("printf 'echo $((6 * 7)) on $(nproc)\\n' | '{}' --scenario linux --console --out '{}'",
                        VP_PROGRAM, (out.path() / "out").string()));
  EXPECT_THAT(said, HasSubstr("42 on 4\n"));

  const LinuxRun scripted("console.input = ['1000:echo $((6 * 9))', '2000:exit 5']");
  EXPECT_THAT(scripted.console(), HasSubstr("54\n"));
  EXPECT_EQ(scripted.runs["main"]["exit_code"], 5);
  EXPECT_THAT(scripted.exited.err, Not(HasSubstr("do not get it")));
}

TEST(LinuxSystem, FromASnapshotInUserSpaceRtlAndFastAgree) {
  if (!test::kHasRtl) GTEST_SKIP() << "this build has no RTL";
  const ScratchFolder folder;
  const std::string snapshot = folder.path() / "user.snap";
  const Words program = {"--program", kLinuxGuests + "calls.c", "--set", "boot.mode=linux"};
  const auto with = [&program](Words more) {
    more.insert(more.begin(), program.begin(), program.end());
    return more;
  };
  const Exited saved = VpProcess(with({"--fidelity", "fast", "--save", snapshot, "--save-at", "turn"})).wait();
  ASSERT_EQ(saved.code, 0) << saved.err;

  const VpRun typed(
      with({"--fidelity", "fast", "--restore", snapshot, "--max-cycles", "10", "--set", "console.input=0:a"}));
  EXPECT_THAT(typed.exited.err, HasSubstr("commands that had begun do not get it"));

  const auto restore = [&](const char* fidelity) {
    return with({"--fidelity", fidelity, "--restore", snapshot, "--max-cycles", "2000000", "--trace", "0:"});
  };
  const VpRun fast(restore("fast"));
  const VpRun rtl(restore("rtl"));
  EXPECT_EQ(fast.runs["main"]["cycles"], 2'000'000);
  EXPECT_EQ(rtl.runs["main"]["cores"], fast.runs["main"]["cores"]);
  EXPECT_THAT(fast.exited.err, Not(HasSubstr("raised but not enabled")));
  EXPECT_EQ(rtl.console(), fast.console());
  EXPECT_THAT(fast.console(), HasSubstr("turn 32\n"));
  for (unsigned hart = 0; hart < 4; ++hart) {
    const std::string name = fmt::format("hart{}.trace", hart);
    EXPECT_TRUE(rtl.file(name) == fast.file(name)) << name;
  }
  const std::string trace = fast.file("hart0.trace");
  for (const char* function : {"sys_getppid", "tick_sched_timer"})
    EXPECT_NE(trace.find(function), std::string::npos) << function;
}

TEST(LinuxSystem, GdbStopsInAProcessAndInTheKernel) {
  const ScratchFolder folder;
  VpProcess vp({"--program", kLinuxGuests + "calls.c", "--set", "boot.mode=linux", "--fidelity", "fast", "--gdb", "0",
                "--out", folder.path() / "out"});
  const std::string said = shell("timeout 100 " + vp.await_error_line("serves the harts:\n") +
                                 " -batch -nx -ex 'break turn if number == 2' -ex continue -ex 'break sys_getppid'"
                                 " -ex continue -ex 'print $priv' -ex kill");
  EXPECT_THAT(said, testing::ContainsRegex(R"(turn \(number=[a-z@=]*2\))"));
  EXPECT_THAT(said, HasSubstr("in sys_getppid ()"));
  EXPECT_EQ(vp.wait().code, 3);
}

}  // namespace
}  // namespace vp
