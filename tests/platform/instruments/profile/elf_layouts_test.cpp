// Programs whose load and run addresses differ, and other things that linkers write.
#include <fmt/core.h>

#include "platform/guest/compiler.h"
#include "tests/common/scratch_folder.h"
#include "tests/platform/instruments/profile/profiled.h"

namespace vp {
namespace {

using testing::ContainsRegex;

/// Copies what the linker script puts between the three symbols `*_load`, `*_begin` and `*_end`.
constexpr const char* kCopiesItself = R"(volatile unsigned long tohost = 2;
volatile unsigned vp_param_code = 1;
volatile char zeros[65536];
extern char data_load[], data_begin[], data_end[], fast_load[], fast_begin[], fast_end[];
__attribute__((section(".fast"), noipa)) void work(void) {
  for (volatile int i = 0; i < 100; ++i) {}
  if (vp_param_code == 13) __asm__ volatile("unimp");
}
static void copy(volatile char* to, const char* from, const char* end) { while (to != end) *to++ = *from++; }
void start(void) {
  copy(data_begin, data_load, data_end);
  copy(fast_begin, fast_load, fast_end);
  __asm__ volatile("fence.i" ::: "memory");
  work();
  tohost = vp_param_code << 1 | 1;
}
__asm__(".text\n.globl _start\n_start: li sp, 0x80100000\ncall start\n1: j 1b");
)";

/// The SRAM is its ROM, and is too small for .bss.
constexpr const char* kRomScript = R"(ENTRY(_start)
MEMORY { rom : ORIGIN = 0x1C000000, LENGTH = 32K  ram : ORIGIN = 0x80000000, LENGTH = 1M }
SECTIONS {
  .text : { *(.text .text.* .rodata .rodata.* .srodata .srodata.*) } > rom
  .fast : { fast_begin = .; *(.fast) fast_end = .; } > ram AT > rom
  .data : { data_begin = .; *(.data .sdata) data_end = .; } > ram AT > rom
  .bss : { *(.sbss .bss) } > ram
  fast_load = LOADADDR(.fast);
  data_load = LOADADDR(.data);
})";

/// Calls `early` where it is loaded, `late` where it is linked, and `both` in both places.
constexpr const char* kKernel = R"(.macro function name
  .type \name, @function
\name: li t0, 200
1:addi t0, t0, -1
  bnez t0, 1b
  ret
  .size \name, . - \name
.endm
  .globl _start
_start: call early
  call both
  li t0, -1
  csrw pmpaddr0, t0
  csrwi pmpcfg0, 0x1F
  lla t0, root
  srli t0, t0, 12
  li t1, 8 << 60
  or t0, t0, t1
  csrw satp, t0
  li t0, 1 << 11
  csrw mstatus, t0
  ld t0, to_mapped
  csrw mepc, t0
  mret
mapped: call late
  call both
done: li t0, 1
  sd t0, tohost, t1
2:j 2b
  function early
  function late
  function both
  .data
  .balign 4096
root: .fill 510, 8, 0
  .dword 0x80000000 >> 2 | 0xCF, 0
to_mapped: .dword mapped
  .bss
  .balign 8
tohost: .zero 8
)";

constexpr const char* kKernelScript =
    "ENTRY(_start) SECTIONS { . = 0xffffffff80000000; .text : AT(0x80000000) { *(.text) } .data : { *(.data) } "
    ".bss : { *(.bss) } }";

/// Its metric ends as its parameter plus one, if both are where their symbols say.
constexpr const char* kBoardFirmware = R"(.globl _start
  .option norvc
_start: nop
  nop
  j add_one
  .section .more, "ax"
add_one: lui t0, %hi(vp_param_step)
  lw t1, %lo(vp_param_step)(t0)
  addi t1, t1, 1
  lui t0, %hi(vp_metric_sum)
  sw t1, %lo(vp_metric_sum)(t0)
rest: j rest
  .data
vp_param_step: .word 1
  .size vp_param_step, 4
vp_metric_sum: .word 0
  .size vp_metric_sum, 4
)";

struct ElfLayouts : InScratchFolder {
  static std::string link(const std::string& source, const std::string& text, const std::string& script,
                          Processor processor = Processor::kCore) {
    write(source, text);
    write("script.ld", script);
    const std::string command = fmt::format(
        "{} -O2 -g -ffreestanding -nostdlib -mno-relax -Wl,--no-warn-rwx-segments -T script.ld {} -o {}.elf",
        compiler_command(processor), source, source);
    EXPECT_EQ(std::system(command.c_str()), 0);
    return source + ".elf";
  }
  /// A region lasts until the instruction after the return, which may have to be fetched.
  static void expect_region_of_one_call(const Profiled& run, const json& function) {
    const int longer = run.runs["main"]["measured_cycles"].get<int>() - function["truth"]["cycles"].get<int>();
    EXPECT_GE(longer, 0);
    EXPECT_LE(longer, run.runs["main"]["cores"][0]["worst_read_latency"].get<int>() + 10);
  }
  static std::string trace_of(const Profiled& run, const char* file) { return read(run.out.path() / "main" / file); }
};

TEST_F(ElfLayouts, CodeAndDataThatAreCopiedHaveTheirSymbols) {
  const std::string elf = link("rom.c", kCopiesItself, kRomScript);
  const Profiled run({"--program", elf, "--set=params.code=0", "--profile=work", "--set=core0.begin=work", "--trace"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  run.expect_followed("work", 1);
  expect_region_of_one_call(run, run.function("work"));
  EXPECT_THAT(trace_of(run, "hart0.trace"), ContainsRegex("80000000 +work "));

  EXPECT_EQ(Profiled({"--program", elf, "--set=params.code=7"}).runs["main"]["exit_code"], 7);
  EXPECT_THAT(Profiled({"--program", elf, "--set=params.code=13"}).exited.err, ContainsRegex("work\\+0x.*, rom.c:7"));
}

TEST_F(ElfLayouts, TheRunAddressesMustBeFreeAndInMemory) {
  const std::string elf = link("rom.c", kCopiesItself, kRomScript);
  write("both.toml", fmt::format("format = 1\ncore0.program = '{}'\ncore1.program = '{}'\n", elf,
                                 link("other.S", ".globl _start\n_start: j _start", "SECTIONS { . = 0x80008000; }")));
  EXPECT_THAT(Profiled({"--scenario", "both.toml"}).exited.err, HasSubstr("overlaps"));

  std::string script = kRomScript;
  script.replace(script.find("0x80000000"), 10, "0x9FFFF000");
  EXPECT_THAT(
      Profiled({"--program", link("large.S", ".globl _start\n_start: nop\n.data\n.word 1\n.bss\n.zero 8192", script)})
          .exited.err,
      HasSubstr("lies outside memory"));
}

TEST_F(ElfLayouts, AKernelHasItsSymbolsBeforeAndAfterItTurnsPagingOn) {
  const std::string elf = link("kernel.S", kKernel, kKernelScript);
  const Profiled run({"--program", elf, "--profile=early,late,both", "--trace", "--max-cycles=100000"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  run.expect_followed("early", 1);
  run.expect_followed("late", 1);
  EXPECT_EQ(run.function("both")["partial"], json({"load_address"}));
  EXPECT_THAT(trace_of(run, "hart0.trace"),
              testing::AllOf(ContainsRegex(" 80000[0-9a-f]+ +early "), ContainsRegex("ffffffff80000[0-9a-f]+ +late ")));

  for (const std::string name : {"early", "late"}) {
    const Profiled marked({"--program", elf, "--set=core0.begin=" + name, "--set=core0.exit=done"});
    expect_region_of_one_call(marked, run.function(name));
  }
  EXPECT_THAT(Profiled({"--program", elf, "--max-cycles=600"}).exited.err, ContainsRegex("early\\+0x.*, kernel.S:"));
}

TEST_F(ElfLayouts, CodeNeedsNoExecuteFlag) {
  const std::string elf =
      link("flat.S",
           ".section .flat, \"aw\"\n.globl _start\n_start: call spin\ndone: j done\n"
           "spin: li t0, 200\n1: addi t0, t0, -1\nbnez t0, 1b\nret\n",
           "PHDRS { all PT_LOAD FLAGS(6); } SECTIONS { . = 0x80000000; .flat : { *(.flat) } :all } ENTRY(_start)");
  const Profiled run({"--program", elf, "--profile=spin", "--set=core0.exit=done"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  run.expect_followed("spin", 1);
}

TEST_F(ElfLayouts, FirmwareMayKeepItsDataBehindItsCodeInALargerIspm) {
  write("host.c", "int main(void) { return 0; }");
  const char* source = R"(.globl _start, vp_metric_word
      _start: j _start
      .space 5000
      .data
      .type vp_metric_word, @object
      .size vp_metric_word, 4
      vp_metric_word: .word 77
      )";
  const char* script = R"(ENTRY(_start)
      MEMORY { ispm : ORIGIN = 0x10427000, LENGTH = 8K  dspm : ORIGIN = 0x10429000, LENGTH = 1K }
      SECTIONS { .text : { *(.text) . = ALIGN(4); } > ispm  .data : { *(.data) } > dspm AT > ispm })";
  const Profiled run(
      {"--program=host.c", "--pe", link("pe.S", source, script, Processor::kPe), "--set=apmu.ispm_bytes=8192"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.runs["main"]["metrics"]["word"], 77);
}

TEST_F(ElfLayouts, FirmwareForTheBoardRunsHoweverItsSegmentsAreCut) {
  write("host.c", "int main(void) { return 0; }");
  const std::string sections = ".text : { *(.text) } :a .more : { *(.more) } ";
  const std::string data = " . = 0x10428200; .data : { *(.data) } ";
  const Words scripts = {
      "PHDRS { a PT_LOAD; } SECTIONS { . = 0x10426ffc; " + sections + ":a" + data + ":a }",
      "PHDRS { a PT_LOAD FLAGS(4); b PT_LOAD; c PT_LOAD; } SECTIONS { . = 0x10426ffc; " + sections + ":b" + data +
          ":c }",
      "PHDRS { a PT_LOAD; b PT_LOAD; } SECTIONS { . = 0x10425ffc; " + sections + ":a" + data + ":b }",
      "SECTIONS { . = 0x10426ffc; .text : AT(0x10427000) { *(.text .more) }" + data + "}",
  };
  for (const std::string& script : scripts) {
    SCOPED_TRACE(script);
    const Profiled run({"--program=host.c", "--pe",
                        link("pe.S", kBoardFirmware, "ENTRY(_start) " + script, Processor::kPe),
                        "--set=apmu.errata=true", "--set=params.step=41", "--trace"});
    ASSERT_EQ(run.exited.code, 0) << run.exited.err;
    EXPECT_EQ(run.runs["main"]["metrics"]["sum"], 42);
    EXPECT_THAT(trace_of(run, "pe.trace"), ContainsRegex("10427008 +add_one +lui"));
  }
}

}  // namespace
}  // namespace vp
