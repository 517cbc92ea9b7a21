// HTIF, semihosting and output files, through the real program.

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/common/scratch_folder.h"
#include "tests/support/tool.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const Words kBare = {"-nostdlib", "-Wl,--no-relax,-Ttext=0x80000000"};
const Words kPicolibc = {"--specs=picolibc.specs", "--oslib=semihost", "--crt0=semihost",
                         "-Wl,--defsym=__flash=0x80000000,--defsym=__ram=0x80200000"};

std::string guest(const std::string& file) { return VP_SOURCE_DIR "/tests/platform/instruments/host/guests/" + file; }

struct Host : InScratchFolder, testing::WithParamInterface<std::string> {
  static std::string link(const std::string& source, Words flags) {
    flags.insert(flags.end(), {source, "-o", "guest.elf"});
    EXPECT_TRUE(tool_succeeds(
        {"riscv64-unknown-elf-gcc", "-misa-spec=2.2", "-march=rv64imac", "-mabi=lp64", "-mcmodel=medany", "-O2"}, flags,
        "link.log"))
        << read("link.log");
    return "guest.elf";
  }
  /// With the address of tohost in t1.
  static std::string assemble(const std::string& code) {
    write("guest.S", ".globl _start, tohost\n_start: la t1, tohost\n" + code +
                         "\n9: j 9b\n.data\n.balign 64\ntohost: .dword 0\nblock: .dword 1234\n.zero 56\n");
    return link("guest.S", kBare);
  }

  static nlohmann::json result(const std::string& out = "o") {
    return nlohmann::json::parse(read(out + "/results.json")).at("runs").at("main");
  }
  static std::string console() { return read("o/main/console.txt"); }

  /// On the RTL, it also expects the twins' cycles.
  static std::string run(const std::string& program, int code, const Words& more = {}) {
    const auto run_at = [&](const std::string& fidelity, const char* out) {
      Words arguments = {"--program", program, "--fidelity", fidelity, "--max-cycles", "600000", "--out", out};
      arguments.insert(arguments.end(), more.begin(), more.end());
      const Exited exited = VpProcess(arguments).wait();
      EXPECT_EQ(exited.code, code) << exited.out << exited.err;
      return exited.out + exited.err;
    };
    std::string output = run_at(GetParam(), "o");
    if (GetParam() == "rtl") {
      run_at("fast", "twin");
      EXPECT_EQ(result().at("cycles"), result("twin").at("cycles"));
    }
    return output;
  }

  static Words with_input(const std::string& argument) {
    write("in.txt", "0123456789");
    return {"--set", "core0.files=['in.txt']", "--set", "core0.args=['" + argument + "']"};
  }

  static void expect_confined(const std::string& program) {
    write("secret.txt", "secret");
    fs::create_directories("o/main");
    fs::create_symlink("../../secret.txt", "o/main/link.txt");
    const Words inputs = with_input(fs::absolute("secret.txt"));
    EXPECT_THAT(run(program, 0, inputs), HasSubstr("may not write 'console.txt'"));
    EXPECT_EQ(console(), "hello\n");
    EXPECT_EQ(read("secret.txt"), "secret");
    EXPECT_EQ(read("in.txt"), "0123456789");
    EXPECT_EQ(read("o/main/secret.txt"), "mine");
    EXPECT_EQ(read("o/main/link.txt"), "no link");
    EXPECT_FALSE(fs::exists("o/main/gone"));

    run(program, 0, inputs);
    EXPECT_EQ(result().at("reused"), true);
    EXPECT_EQ(read("o/main/my log.txt"), "one two");

    write("in.txt", "changed");
    run(program, 1, inputs);
    EXPECT_FALSE(fs::exists("o/main/my log.txt"));
  }
};

INSTANTIATE_TEST_SUITE_P(On, Host, testing::Values("fast", "rtl"), [](const testing::TestParamInfo<std::string>& info) {
  return std::string(info.param == "rtl" ? "Rtl" : "Fast");
});

TEST_P(Host, HtifPrintsACharacterAndClearsTohostAHundredCyclesLater) {
  const std::string request = "li t0, 0x0101000000000041\nsd t0, 0(t1)\n";
  const std::string leave = "li t0, 1\nsd t0, 0(t1)";
  run(assemble(request + leave), 0);
  EXPECT_EQ(console(), "A");
  const int without_waiting = result().at("cycles");
  run(assemble(request + "1: ld t2, 0(t1)\nbnez t2, 1b\n" + leave), 0);
  EXPECT_EQ(console(), "A");
  EXPECT_THAT(result().at("cycles").get<int>() - without_waiting, AllOf(testing::Gt(50), testing::Lt(150)));
}

TEST_P(Host, HtifProxiesSystemCalls) {
  EXPECT_THAT(run(guest("htif_calls.c"), 0, with_input("one word")), HasSubstr("at most 64 MiB"));
  EXPECT_EQ(console(), "result 42\n");
  EXPECT_EQ(read("o/main/out.txt"), "aXc");
}

TEST_P(Host, HtifReachesLinesThatHartsShare) {
  Words more = with_input("");
  more.insert(more.end(), {"--harts", "4"});
  run(guest("htif_harts.c"), 0, more);
}

TEST_P(Host, HtifEndsTheRunForANegativeCodeAndForWhatItDoesNotServe) {
  EXPECT_THAT(run(assemble("li t0, -1\nsd t0, 0(t1)"), 1), HasSubstr("exited with code"));
  EXPECT_THAT(run(assemble("la t0, block\nsd t0, 0(t1)"), 1), HasSubstr("system call 1234"));
  EXPECT_THAT(run(assemble("li t0, 0x0203000000000001\nsd t0, 0(t1)"), 1), HasSubstr("device 2, command 3"));
  EXPECT_THAT(run(assemble("li t0, 0x60000000\nsd t0, 0(t1)"), 1), HasSubstr("only (code << 1) | 1 ends a run"));
}

TEST_P(Host, AnAnswerIsSeenInTheSameCycleWhateverThePhaseOfThePolling) {
  write("poll.c", R"(extern volatile long tohost;
      volatile long fromhost, call[8];
      #define ASK(nops) \
        call[0] = 57; tohost = (long)call; __asm__ volatile(".rept " #nops "\nnop\n.endr"); \
        while (fromhost == 0) {} \
        fromhost = 0;
      int main(void) {
        for (volatile int round = 0; round < 2; ++round) { ASK(0) ASK(1) ASK(2) ASK(3) ASK(4) ASK(5) ASK(6) ASK(7) }
      })");
  run("poll.c", 0);
}

TEST_P(Host, SemihostingServesPicolibc) {
  run(link(guest("semihosting.c"), kPicolibc), 1);
  EXPECT_EQ(result().at("exit_code"), 200);
  EXPECT_EQ(console(), "abc\n");
  EXPECT_EQ(read("o/main/second"), "12345");
}

TEST_P(Host, SemihostingsClockGoesOnAfterARestore) {
  write("timed.c", R"(#include <time.h>
__attribute__((noipa)) void work(void) {}
int main(void) {
  for (volatile int turn = 0; turn < 1000; ++turn) {}
  const clock_t before = clock();
  work();
  return clock() < before;
})");
  const std::string program = link("timed.c", kPicolibc);
  ASSERT_EQ(VpProcess({"--program", program, "--fidelity", "fast", "--save", "s", "--save-at", "work"}).wait().code, 0);
  run(program, 0, {"--restore", "s"});
}

TEST_P(Host, SemihostingWorksInUserModeUnderPaging) {
  run(link(guest("user_mode.S"), kBare), 0);
  EXPECT_EQ(console(), "paged\n");
}

TEST_P(Host, SemihostingNamesACallThatItDoesNotServeAndLeavesOtherEbreaksAlone) {
  const std::string call = ".option norvc\nli a0, 0x12\nslli zero, zero, 31\nebreak\nsrai zero, zero, 7";
  EXPECT_THAT(run(assemble(call), 1), HasSubstr("SYS_SYSTEM"));
  EXPECT_THAT(run("guest.elf", 3, {"--set", "host.semihosting=false"}), HasSubstr("breakpoint"));
  EXPECT_THAT(run(assemble(".option norvc\nebreak\n" + call), 3), HasSubstr("breakpoint"));
}

TEST_P(Host, KeepsTheSdksFilesInTheRunsFolder) { expect_confined(guest("files.c")); }

TEST_P(Host, KeepsSemihostedFilesInTheRunsFolder) { expect_confined(link(guest("files.c"), kPicolibc)); }

TEST_P(Host, TheSdkClosesStreamsAtExitAndOtherwiseEachIsNamed) {
  write("open.c", R"(#include <stdio.h>
      #include <stdlib.h>
      static FILE* file;
      static void last(void) { fputs("y", file); }
      int main(void) {
        atexit(last);
        fclose(fopen("closed", "w"));
        return fputs("x", file = fopen("log", "w")) < 0 || fputs("z", fopen("more", "w")) < 0;
      })");
  EXPECT_THAT(run("open.c", 0), testing::Not(HasSubstr("warning")));
  EXPECT_EQ(read("o/main/log") + read("o/main/more"), "xyz");
  EXPECT_THAT(run(link("open.c", kPicolibc), 0),
              AllOf(HasSubstr("did not close 'log'"), HasSubstr("did not close 'more'")));
}

TEST_P(Host, AFileIsNotReplacedByItsNamesakeInAnotherFolder) {
  write("two.c", R"(#include <stdio.h>
      int main(void) {
        fclose(fopen("a/r", "w"));
        fputs("first", fopen("./a/r", "w"));
        fclose(fopen("c/t", "a"));
        if (rename("c/t", "b/t") != 0) return 2;
        return fopen("b/r", "w") || fopen("b/r", "a") || fopen("a/t", "w") || !remove("b/r") || !rename("b/t", "b/r");
      })");
  EXPECT_THAT(run("two.c", 0), HasSubstr("'b/r', which would change 'a/r'"));
  EXPECT_EQ(read("o/main/r"), "first");
}

TEST_P(Host, InABundleTheSdkAsksNoHost) {
  write("board.c", "#include <stdio.h>\nint main(void) { return fopen(\"log\", \"w\") != NULL; }");
  run("board.c", 0, {"--set", "core0.flags=-DVP_MARK_HOOK=0"});
  EXPECT_FALSE(fs::exists("o/main/log"));
}

TEST_P(Host, AHartThatStillWritesDoesNotMeetItsStreamClosed) {
  write("two.c", R"(#include <stdio.h>
      #include <vp/host.h>
      static volatile int began;
      int main(void) {
        FILE* const file = fopen(vp_hart_id() == 0 ? "first" : "second", "w");
        for (; vp_hart_id() != 0; began = 1) if (fputc('x', file) == EOF || fflush(file) != 0) return 7;
        while (!began) {}
        return fputs("kept", file) < 0;
      })");
  run("two.c", 0, {"--harts", "2"});
  EXPECT_EQ(read("o/main/first"), "kept");
}

TEST_P(Host, SemihostingNamesAReadFromTheConsole) {
  write("in.c", "#include <stdio.h>\nint main(void) { while (getchar() != EOF) {} }");
  EXPECT_THAT(run(link("in.c", kPicolibc), 1), HasSubstr("SYS_READC"));
}

TEST_P(Host, ASweepKeepsEachRowsFilesAndGetsThemFromTheStore) {
  write("echo.c", R"(#include <stdio.h>
      int main(int argc, char** argv) { FILE* file = fopen("log", "w"); fputs(argv[1], file); return fclose(file); })");
  write("s.toml", "format = 1\n[core0]\nprogram = 'echo.c'\n");
  write(
      "w.toml",
      "format = 1\nscenario = 's.toml'\nbaseline = false\n[[axis]]\nkey = 'core0.args'\nvalues = [['one'], ['two']]\n");
  for (const std::string out : {"first", "again"}) {
    const Exited exited = VpProcess({"sweep", "w.toml", "--fidelity", GetParam(), "--out", out}).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
    EXPECT_EQ(read(out + "/row-1/log") + read(out + "/row-2/log"), "onetwo");
  }
  write("w.toml",
        "format = 1\nscenario = 's.toml'\nbaseline = false\n[[axis]]\nkey = 'core0.args'\nvalues = [['two']]\n");
  fs::copy("first/row-2", "first/row-2.kept");
  EXPECT_EQ(VpProcess({"sweep", "w.toml", "--fidelity", GetParam(), "--out", "first"}).wait().code, 0);
  EXPECT_EQ(read("first/row-1/log"), "two");
  EXPECT_FALSE(fs::exists("first/row-2/log"));
  EXPECT_EQ(read("first/row-2.kept/log"), "two");
}

TEST_P(Host, RdtimeTrapsAndTheMessageSaysWhatToUse) {
  EXPECT_THAT(run(assemble("rdtime a0"), 3), AllOf(HasSubstr("mtime at 0x200bff8"), HasSubstr("rdcycle")));
}

}  // namespace
}  // namespace vp
