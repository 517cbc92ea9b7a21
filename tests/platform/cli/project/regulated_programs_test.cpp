// Users' programs beside stressors and under a regulator, through the real program.

#include "tests/platform/cli/project/project.h"

namespace vp {
namespace {

// Its timer ticks, and the UART's interrupt is its own.
constexpr const char* kOwnVector = R"(#include <vp/parameter.h>
    #include <vp/trap.h>
    VP_METRIC(ticks);
    VP_METRIC(strays);
    VP_METRIC(uart);
    static volatile long data[32768];
    static void set_alarm(void) {
      *(volatile uint64_t*)0x02004000 = *(volatile uint64_t*)0x0200BFF8 + 5000;
      (void)*(volatile uint64_t*)0x02004000;
    }
    __attribute__((interrupt("machine"), aligned(4))) static void trap(void) {
      if (SERVE) return;
      long cause;
      __asm__ volatile("csrr %0, mcause" : "=r"(cause));
      if ((cause & 15) == 7) { ++vp_metric_ticks; set_alarm(); return; }
      const uint32_t source = *vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM);
      if (source == VP_IRQ_UART) { ++vp_metric_uart; *vp_reg32(VP_UART_BASE + VP_UART_IER) = 0; }
      else if (source != VP_IRQ_COUNTER0) ++vp_metric_strays;
      *vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM) = source;
      (void)*vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM + 0x1000);
    }
    int main(void) {
      set_alarm();
      *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_IRQ_UART) = 1;
      *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE) = 1 << VP_IRQ_UART;
      *vp_reg32(VP_PLIC_BASE + VP_PLIC_THRESHOLD) = 0;
      __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" : : "r"(trap), "r"(0x80));
      for (unsigned i = 0; i < 32768; i += 8) {
        (void)data[i];
        if (i % 1024 == 0) *vp_reg32(VP_UART_BASE + VP_UART_IER) = 2;
      }
      return 0;
    })";

TEST_F(Project, AProgramWithItsOwnTrapVectorIsRegulatedByOneCall) {
  write("p.c", kOwnVector);
  Words settings = {"core0.program=p.c", "core0.share=10", "pe.firmware=token_bucket", "core0.flags=-DSERVE=0"};
  const Exited deaf = scenario(settings);
  EXPECT_EQ(deaf.code, 1);
  EXPECT_THAT(deaf.err, HasSubstr("vp_serve_halt"));

  settings.back() = "core0.flags=-DSERVE=vp_serve_halt()";
  expect_success(scenario(settings));
  const json run = result();
  EXPECT_NEAR(run["cores"][0]["regulation"]["budget_used"].get<double>(), 1, 0.05);
  EXPECT_GT(run["cores"][0]["regulation"]["halts"], 20);
  EXPECT_GT(run["cores"][0]["measured"]["halted_cycles"].get<double>(), 0.6 * run["measured_cycles"].get<double>());
  EXPECT_GT(run["metrics"]["ticks"], run["measured_cycles"].get<int>() / 30'000);
  EXPECT_EQ(run["metrics"]["uart"], 32);
  EXPECT_EQ(run["metrics"]["strays"], 0);
}

TEST_F(Project, AProgramOnSeveralHartsIsRegulated) {
  write("p.c", R"(#include <vp/host.h>
      static volatile long a[4][32768];
      int main(void) { for (unsigned i = 0; i < 32768; i += 8) a[vp_hart_id()][i] = i; return 0; })");
  const Exited exited = run({"--program", "p.c", "--harts", "4", "--pe", "token_bucket"}, {"core1.share=5"});
  expect_success(exited);
  EXPECT_THAT(exited.out, testing::ContainsRegex("1 p.c +(4\\.[89]|5\\.[0-2])% +5\\.0%"));
  const json cores = result()["cores"];
  EXPECT_NEAR(cores[1]["regulation"]["budget_used"].get<double>(), 1, 0.05);
  EXPECT_EQ(cores[2]["regulation"]["halts"], 0);
}

TEST_F(Project, TheStubLeavesABareProgramThePlicsThresholdOfReset) {
  write("p.c", "#include <vp/mmio.h>\nint main(void) { return *vp_reg32(VP_PLIC_BASE + VP_PLIC_THRESHOLD); }");
  expect_success(run({"--program", "p.c", "--pe", "token_bucket"}, {"core0.share=50"}));
}

TEST_F(Project, WithNoShareABareProgramStartsAsAfterReset) {
  write("p.c", R"(int main(void) { int enabled; __asm__("csrr %0, mie" : "=r"(enabled)); return enabled != 0; })");
  expect_success(run({"--program", "p.c", "--pe", "memguard"}));
}

TEST_F(Project, AMetricInANamespaceIsReported) {
  write("p.cpp", "#include <vp/parameter.h>\nnamespace app { VP_METRIC(b[2]) = {3, 4}; }\nint main() {}");
  expect_success(program("p.cpp"));
  EXPECT_EQ(result()["metrics"], json::parse(R"({"b": [3, 4]})"));
}

TEST_F(Project, MetricsOfOneNameAreToldApartByTheirCore) {
  write("p.c", R"(#include <vp/host.h>
      #include <vp/parameter.h>
      VP_METRIC(seen[2]);
      int main(void) {
        while (vp_hart_id() == 0 && vp_cycle() < 20000) {}
        vp_metric_seen[1] = 7 + vp_hart_id();
        while (vp_hart_id() != 0) {}
      })");
  write("s.toml",
        "format = 1\ncore0.program = 'p.c'\ncore2.program = 'p.c'\n"
        "[[expect]]\nvalue = 'main.metrics.core2_seen[1]'\nmin = 9");
  expect_success(run({"--scenario", "s.toml"}));
  EXPECT_EQ(result()["metrics"], json::parse(R"({"seen": [0, 7], "core2_seen": [0, 9]})"));
}

TEST_F(Project, TheWaitForStressorsIsNotMeasured) {
  write("p.c", R"(#include <vp/host.h>
      #include <vp/parameter.h>
      VP_METRIC(began);
      int main(void) { vp_metric_began = vp_cycle(); while (vp_cycle() < vp_metric_began + 20000) {} })");
  expect_success(scenario({"core0.program=p.c", "core1.program=mm_rw", "core1.ways=[0]"}));
  EXPECT_GT(result()["metrics"]["began"], 50'000);
  EXPECT_NEAR(result()["measured_cycles"].get<int>(), 21'000, 1000);
}

TEST_F(Project, AnElfFileWithTheStockToolchainsFloatsRuns) {
  write("p.c", R"(volatile unsigned long tohost;
      volatile float a = 1, b = 3;
      void _start(void) {
        __asm__ volatile("csrs mstatus, %0" ::"r"(1 << 13));
        tohost = a / b == 0x1.555556p-2f ? 1 : 3;
        for (;;) {}
      })");
  ASSERT_TRUE(run_process({"riscv64-unknown-elf-gcc", "-O2", "-mcmodel=medany", "-nostdlib",
                           "-Wl,--no-relax,-Ttext=0x80000000", "p.c"})
                  .succeeded);
  expect_success(program("a.out"));
}

}  // namespace
}  // namespace vp
