#include <gmock/gmock.h>

#include "common/input_error.h"
#include "platform/guest/compiler.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kExits = R"(
  .globl _start
  _start: li t0, 1
          sd t0, tohost, t1
  1:      j 1b
  .data
  .balign 8
  tohost: .dword 0
)";

struct ElfTest : testing::Test {
  /// Links assembly as a user without our SDK would.
  std::string link(const std::string& assembly, const std::string& flags, Processor processor = Processor::kCore) {
    std::string elf = folder.path() / fmt::format("program{}.elf", ++count);
    std::ofstream(elf + ".S") << assembly;
    EXPECT_EQ(std::system(
                  fmt::format("{} -nostdlib -mno-relax {} -o '{}' '{}.S'", compiler_command(processor), flags, elf, elf)
                      .c_str()),
              0);
    return elf;
  }
  std::string good() { return link(kExits, "-Wl,-Ttext=0x80000000"); }

  static std::string error_of(const RunConfig& config) {
    try {
      prepare_runs({config});
    } catch (const InputError& error) {
      EXPECT_NE(error.details().hint, "");
      return format_error(error);
    }
    return "accepted";
  }
  RunConfig with_firmware(const std::string& firmware) {
    RunConfig config = bare(good());
    config.pe_firmware = firmware;
    return config;
  }

  ScratchFolder folder;
  unsigned count = 0;
};

TEST_F(ElfTest, RunsAFileWhoseFirstSegmentHoldsItsOwnHeaders) {
  const GuestRun run(bare(good()));
  EXPECT_EQ(run.result.status, RunStatus::kFinished);
  EXPECT_EQ(run.result.cores[0].whole_run.instructions, 3U);
}

TEST_F(ElfTest, RunsFromTheSramWithAnUncachedTohost) {
  EXPECT_EQ(GuestRun(bare(link(kExits, "-Wl,-Ttext=0x1C000100"))).result.status, RunStatus::kFinished);
}

TEST_F(ElfTest, BuiltInProgramsKeepClearOfAUsersFile) {
  RunConfig config = small_scenario("mm_r", false);
  config.cores[0].program = link(kExits, "-Wl,-Ttext=0x84000000");
  EXPECT_EQ(GuestRun(config).result.status, RunStatus::kFinished);
}

TEST_F(ElfTest, MissingEmptyOrNoElf) {
  EXPECT_THAT(error_of(bare("nowhere.elf")), AllOf(HasSubstr("nowhere.elf"), HasSubstr("No such file")));
  EXPECT_THAT(error_of(bare("nowhere.c")), AllOf(HasSubstr("nowhere.c"), HasSubstr("No such file")));
  EXPECT_THAT(error_of(bare(folder.path())), HasSubstr("not a file"));
  const std::string text = folder.path() / "assembly.txt";
  std::filesystem::copy_file(good() + ".S", text);
  EXPECT_THAT(error_of(bare(text)), HasSubstr("not an ELF file"));
}

TEST_F(ElfTest, TruncatedAnywhere) {
  const std::string elf = good();
  for (std::uintmax_t size = std::filesystem::file_size(elf) - 1; size >= 4; size -= size > 200 ? 97 : 1) {
    std::filesystem::resize_file(elf, size);
    ASSERT_THAT(error_of(bare(elf)), HasSubstr("truncated")) << size << " bytes";
  }
}

TEST_F(ElfTest, WrongArchitecture) {
  EXPECT_THAT(error_of(bare("/proc/self/exe")), AllOf(HasSubstr("wrong architecture"), HasSubstr("-march=rv64gc")));
  EXPECT_THAT(error_of(bare(link(".globl _start\n_start: nop", "", Processor::kPe))),
              HasSubstr("is for 32-bit RISC-V"));
  EXPECT_THAT(error_of(with_firmware(good())), AllOf(HasSubstr("is for 64-bit RISC-V"), HasSubstr("-march=rv32imc")));
  EXPECT_THAT(error_of(bare(link(kExits, "-c"))), HasSubstr("object file"));
}

TEST_F(ElfTest, OutsideMemory) {
  const auto prints_the_map =
      AllOf(HasSubstr("DRAM is 0x80000000..0x9fffffff"), HasSubstr("SRAM is 0x1c000000..0x1c007fff"));
  EXPECT_THAT(error_of(bare(link(kExits, "-Wl,-Ttext=0x10000"))), AllOf(HasSubstr("0x00010000"), prints_the_map));
  EXPECT_THAT(error_of(bare(link(kExits, "-Wl,-Ttext=0x9FFFFFFC"))), prints_the_map);
  EXPECT_THAT(error_of(bare(link(kExits, "-Wl,-Ttext=0x80000000,-e0x40"))), HasSubstr("entry point 0x40"));
}

TEST_F(ElfTest, NoTohost) {
  EXPECT_THAT(error_of(bare(link(".globl _start\n_start: nop", "-Wl,-Ttext=0x80000000"))),
              HasSubstr("no symbol 'tohost'"));
  EXPECT_THAT(error_of(bare(link(kExits, "-s -Wl,-Ttext=0x80000000"))), HasSubstr("strip"));
}

TEST_F(ElfTest, TwoFilesAtOneAddress) {
  RunConfig config;
  config.cores[0].program = config.cores[1].program = good();
  EXPECT_EQ(error_of(config), "accepted");
  config.cores[1].program = good();
  EXPECT_THAT(error_of(config), HasSubstr("overlaps"));
}

TEST_F(ElfTest, FirmwareLargerThanTheIspm) {
  RunConfig config =
      with_firmware(link(".globl _start\n_start: .fill 1250, 4, 0x13", "-Wl,-Ttext=0x10427000", Processor::kPe));
  EXPECT_THAT(error_of(config),
              AllOf(HasSubstr("5000 bytes"), HasSubstr("4096 bytes"), HasSubstr("apmu.ispm_bytes=8192")));
  config.soc.apmu.ispm_bytes = 8192;
  EXPECT_EQ(error_of(config), "accepted");

  const SourceFile source(R"(volatile int x = 1; int main(void) { __asm__(".fill 1250, 4, 0x13"); return x; })");
  EXPECT_THAT(error_of(with_firmware(source.path)), HasSubstr("of ISPM, which has 4096 bytes"));
}

TEST_F(ElfTest, FirmwareWhoseDataALargerIspmHasDisplaced) {
  RunConfig config = with_firmware(
      link(".globl _start\n_start: nop\n.data\n.word 1", "-Wl,-Ttext=0x10427000,-Tdata=0x10428000", Processor::kPe));
  EXPECT_EQ(error_of(config), "accepted");
  config.soc.apmu.ispm_bytes = 8192;
  EXPECT_THAT(error_of(config), HasSubstr("moves the DSPM to 0x10429000"));
}

TEST_F(ElfTest, SourceThatDoesNotCompile) {
  const SourceFile source("int main(void) { return undeclared; }");
  EXPECT_THAT(error_of(bare(source.path)), HasSubstr("does not build"));
}

}  // namespace
}  // namespace vp::test
