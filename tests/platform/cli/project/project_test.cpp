// Programs as users bring them, through the real program.

#include "tests/platform/cli/project/project.h"

#include <cstdint>
#include <utility>

namespace vp {
namespace {

constexpr const char* kShapes = R"(#include <stdio.h>
    #include <stdlib.h>
    #include <new>
    #include <vp/host.h>
    extern "C" int twice(int);
    struct Shape { virtual int area() const = 0; virtual ~Shape() { puts("gone"); } };
    struct Square : Shape { int side; Square(int s) : side(s) {} int area() const override { return side * side; } };
    struct alignas(256) Wide { char cell; };
    Square global(twice(2));
    int once() { static int value = printf("once\n"); return value; }
    int main() {
      Shape* volatile shape = new Square(twice(3));
      Wide* volatile wide = new Wide[2];
      printf("%d %d %d %d\n", global.area(), shape->area(), once() + once(), int((size_t)wide % 256));
      delete shape;
      delete[] wide;
      char* volatile none = new (std::nothrow) char[1 << 30];
      return none != nullptr;
    })";
constexpr const char* kShapesPrint = "once\n16 36 10 0\ngone\ngone\n";
constexpr const char* kTwice = ".globl twice\ntwice: add a0, a0, a0\nret\n";

TEST_F(Project, MemsetAndMemcpyEqualLoopsOverBytes) {
  expect_success(program(VP_SOURCE_DIR "/tests/platform/runtime/guests/words.c"));
}

TEST_F(Project, TheHeapKeepsBlocksApartAndGetsAllBack) {
  expect_success(program(VP_SOURCE_DIR "/tests/platform/runtime/guests/random_heap.c"));
}

TEST_F(Project, MallocDoesNotClearAndCopiesGoByWords) {
  write("p.c", R"(#include <stdlib.h>
      #include <string.h>
      char* volatile p;
      int main(void) { p = malloc(8 << 20); memset(p, 1, 8192); memcpy(p + 8192, p, 4096); memcpy(p + 1, p + 8192, 4096); })");
  expect_success(program("p.c"));
  // By bytes, at 7 cycles or more for each, any one of the calls would take it beyond this.
  EXPECT_LT(result().at("cycles").get<std::uint64_t>(), 55'000U);
}

TEST_F(Project, TheHeapHasTheSizeOfItsKey) {
  write("p.c", R"(#include <stdlib.h>
      char* volatile p;
      int main(void) { if (!(p = malloc(BYTES - 16))) return 1; p[BYTES - 17] = 1; return (p = malloc(32)) != 0; })");
  expect_success(program("p.c", {"core0.heap_bytes=4096", "core0.flags=-DBYTES=4096"}));
  Words large = {"core0.program=p.c", "core0.heap_bytes=200000000", "core0.flags=-DBYTES=200000000",
                 "core1.program=llc_r", "core1.accesses=1000000"};
  expect_success(scenario(large));
  large.emplace_back("core1.heap_bytes=200000000");
  expect_refusal(scenario(large), "DRAM has no 256 MiB left for the program of core 1");
}

TEST_F(Project, ReallocGrowsIntoAFreeNeighbour) {
  write("p.c", R"(#include <stdlib.h>
      void* volatile p;
      void* volatile q;
      int main(void) { p = malloc(32 << 20); q = malloc(100); free(q); q = realloc(p, 33 << 20); return q != p; })");
  expect_success(program("p.c"));
}

TEST_F(Project, NanosleepTakesItsTime) {
  write("p.c", "#include <time.h>\nint main(void) { return nanosleep(&(struct timespec){0, 5000000}, 0); }");
  expect_success(program("p.c"));
  EXPECT_NEAR(result().at("cycles").get<double>(), 102'000, 2000);
}

TEST_F(Project, ClockGettimeLiesBetweenTwoReadingsOfTheCycleCounter) {
  write("p.c", R"(#include <time.h>
      #include <vp/host.h>
      int main(void) {
        struct timespec now, step;
        __asm__ volatile("csrw mcycle, %0" : : "r"(70000000));
        const uint64_t before = vp_cycle();
        if (clock_gettime(CLOCK_MONOTONIC, &now) != 0 || now.tv_sec != 3) return 1;
        const uint64_t after = vp_cycle(), told = 60000000 + now.tv_nsec / 50;
        if (told < before || told > after) return 2;
        return clock_getres(CLOCK_REALTIME, &step) != 0 || step.tv_nsec != 50 || clock_gettime(99, &now) != -1;
      })");
  expect_success(program("p.c"));
}

TEST_F(Project, CxxAndAssemblyBuildFromGlobs) {
  write("a[1]/main.cpp", kShapes);
  write("a[1]/lib/twice.S", kTwice);
  write("a[1]/s.toml", "format = 1\ncore0 = { program = 'main.cpp', sources = ['*.cpp', '*/*.[sS]'] }");
  expect_success(run({"--scenario", "a[1]/s.toml"}));
  EXPECT_EQ(console(), kShapesPrint);

  write("one.S", ".globl main\nmain: li a0, 21\ntail twice\n");
  write("two.S", kTwice);
  EXPECT_EQ(program("*.S").code, 1);
  EXPECT_EQ(result().at("exit_code"), 42);
  expect_refusal(program("one.S", {"core0.sources=src/*.c"}), "no file matches");
}

TEST_F(Project, TheIsaIsRv64GcUnlessAKeyOrTheFlagsSayOtherwise) {
  write("p.cpp", R"(#include <math.h>
      #include <stdio.h>
      volatile float three = 3;
      int main() {
        static double root = sqrtf(three);
      #ifdef __riscv_flen
        printf("fd ");
      #endif
      #ifdef __riscv_compressed
        printf("c ");
      #endif
        printf("%.9f %.15f", 1 / three, root);
      })");
  const std::vector<std::pair<Words, std::string>> cases = {{{}, "fd c "},
                                                            {{"core0.isa=rv64im"}, ""},
                                                            {{"core0.isa=rv64imac"}, "c "},
                                                            {{"core0.flags=-march=rv64im"}, ""},
                                                            {{"core0.flags=-mabi=lp64"}, "c "},
                                                            {{"core0.flags=-march=rv64imafd"}, "fd "}};
  for (const auto& [settings, extensions] : cases) {
    expect_success(program("p.cpp", settings));
    EXPECT_EQ(console(), extensions + "0.333333343 1.732050776481628") << testing::PrintToString(settings);
  }
  expect_refusal(run({"--program", "p.cpp", "--harts", "2"}, {"core0.isa=rv64im"}), "rv64im has no atomics");
  EXPECT_THAT(VpProcess({"flags", "core1", "--set", "core1.isa=rv64im"}).wait().out,
              HasSubstr("-march=rv64im -mabi=lp64 "));
}

TEST_F(Project, AFailedBuildSaysWhatTheSdkHas) {
  write("p.cpp", "#include <vector>\nint main() {}");
  expect_refusal(program("p.cpp"), "no other standard header");
  write("p.S", ".globl _start\n_start: j _start\n");
  expect_refusal(program("p.S"), "the SDK has _start");
}

TEST_F(Project, AMakefileBuildsForACoreAndThePe) {
  write("main.cpp", kShapes);
  write("twice.S", kTwice);
  write("pe.c", "#include <vp/pe.h>\nVP_METRIC(answer);\nint main(void) { vp_metric_answer = 42; return 0; }");
  const auto flags = [](Words arguments) {
    arguments.insert(arguments.begin(), "flags");
    return VpProcess(std::move(arguments)).wait();
  };
  write("Makefile", "CC = riscv64-unknown-elf-gcc\nCXX = $(CC)\nCPPFLAGS = " + flags({"core2", "--cflags"}).out +
                        "LDFLAGS = " + flags({"core2", "--ldflags"}).out + "PE = " + flags({"pe"}).out +
                        "main: main.o twice.o\npe.elf: pe.c\n\t$(CC) $(PE) $< -o $@\n");
  const ProcessOutput made = run_process({"make", "main", "pe.elf"});
  ASSERT_TRUE(made.succeeded) << made.out;
  expect_success(scenario({"core2.program=./main", "pe.firmware=pe.elf"}));
  EXPECT_EQ(console(), kShapesPrint);
  EXPECT_EQ(result().at("metrics").at("answer"), 42);

  expect_refusal(flags({"core3", "--set", "core3.heap_bytes=400000000"}), "no room for such a heap");
  expect_refusal(flags({"core4"}), "there is no processor");
  expect_refusal(flags({"pe", "--harts", "2"}), "only with core0");
  expect_refusal(flags({"core0", "--set", "llc.ways=4"}), "do not follow llc.ways");
}

TEST_F(Project, ACoRunnerStartsAgainWithFreshVariables) {
  write(
      "victim.c",
      "#include <vp/host.h>\nint main(void) { vp_measure_begin(); while (vp_cycle() < 200000) {} vp_measure_end(); }");
  write("short.c", R"(#include <stdio.h>
      #include <stdlib.h>
      volatile int data = 5, zero, constructed;
      void* volatile block;
      __attribute__((constructor)) void construct(void) { ++constructed; }
      int main(int argc, char** argv) {
        block = malloc(40 << 20);
        printf("%d%d%d%s ", data++, zero++, constructed, argv[1]);
        argv[1][0] = 'y';
        argv[1] = argv[0];
        return block == 0 || argc != 2;
      })");
  // On the lower core, where it would otherwise be the victim.
  Words settings = {"core0.program=short.c", "core0.args=x", "core1.program=victim.c", "core0.repeat=true"};
  expect_success(scenario(settings));
  EXPECT_THAT(console(), StartsWith("501x 501x 501x "));
  EXPECT_GT(result().at("measured_cycles").get<std::uint64_t>(), 190'000U);

  settings.emplace_back("hotspots.enabled=true");
  expect_success(scenario(settings));
  EXPECT_THAT(read("o/main/hotspots.folded"),
              testing::AllOf(HasSubstr("main"), testing::Not(HasSubstr("_exit;_start"))));

  settings.emplace_back("core0.args=x fails");
  EXPECT_EQ(scenario(settings).code, 1);
  EXPECT_EQ(console(), "501x ");
  settings.emplace_back("core1.repeat=true");
  expect_refusal(scenario(settings), "no other program would end the run");
  expect_refusal(program("short.c", {"core0.repeat=true"}), "it is no co-runner");
}

}  // namespace
}  // namespace vp
