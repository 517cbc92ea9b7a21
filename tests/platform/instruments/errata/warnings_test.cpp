// apmu.errata and the warnings without it, through the real program.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

constexpr const char* kErrata = "--set=apmu.errata=true";
constexpr const char* kPause = "for (volatile int i = 0; i < 300; ++i) {}";

struct ErrataRun : InScratchFolder {
  /// The body starts on line 3.
  static void write_main(const char* file, const std::string& body) {
    write(file, "#include <vp/events.h>\nint main(void) {\n" + body + "\n}\n");
  }

  static Exited run(const std::string& host, Words more = {}, const char* fidelity = "fast") {
    write_main("host.c", host);
    more.insert(more.end(), {"--program", "host.c", "--fidelity", fidelity, "--max-cycles", "100000", "--quiet"});
    return VpProcess(more).wait();
  }

  static Exited run_pe(const std::string& firmware, Words more = {}) {
    write_main("pe.c", firmware);
    more.insert(more.end(), {"--pe", "pe.c"});
    return run(kPause, more);
  }

  static Words warnings(const Exited& exited) {
    Words found;
    for (const std::string_view line : split(exited.err, '\n')) {
      if (line.starts_with("vp: warning")) found.emplace_back(line);
    }
    return found;
  }

  /// Links pe.S at this address into pe.elf, and makes pe.bin of it.
  static void assemble(const std::string& code, const char* address) {
    write("pe.S", ".option norvc\n.globl _start\n_start: " + code + "\n");
    const std::string command = fmt::format(
        "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -nostdlib -g -Wl,-Ttext={} pe.S -o pe.elf && "
        "riscv64-unknown-elf-objcopy -O binary pe.elf pe.bin",
        address);
    ASSERT_EQ(std::system(command.c_str()), 0);
  }
};

TEST_F(ErrataRun, EachCounterOperationIsNamedOnceWithItsLine) {
  const std::string firmware =
      R"(for (unsigned i = 4; i < 8; ++i) vp_counter_setup(i, 0, vp_info_latency(VP_OP_KEEP_MIN));
      vp_counter_setup(8, 0, vp_info_bytes(VP_OP_ADD_CMP_EQ) | vp_info_limits(1, 0));
      vp_counter_setup(9, 0, vp_info_bytes(VP_OP_ADD_CMP_NEQ));)";
  EXPECT_THAT(warnings(run_pe(firmware)), ElementsAre(ContainsRegex("the PE at .*pe.c:3.* counter 4 to KEEP_MIN"),
                                                      ContainsRegex("pe.c:5.* counter 9 to ADD_CMP_NEQ")));
  EXPECT_THAT(warnings(run(firmware)), ElementsAre(ContainsRegex("hart 0 at .*host.c:3.*KEEP_MIN"), testing::_));
  EXPECT_THAT(warnings(run_pe(firmware, {kErrata})), IsEmpty());
}

TEST_F(ErrataRun, ALineThatIsDisabledWhileHighIsNamedAndOneThatIsLoweredFirstIsNot) {
  const std::string raise = "vp_counter_setup(5, 0, VP_INFO_INTERRUPT); *vp_counter_reg(5, 0) = VP_COUNTER_OVERFLOW;\n";
  const std::string disable = "*vp_counter_reg(5, VP_COUNTER_EVENT_INFO) = 0;\n";
  const std::string lower = "*vp_counter_reg(5, 0) = 0;\n";
  EXPECT_THAT(warnings(run(raise + disable + lower)), ElementsAre(ContainsRegex("host.c:4.*interrupt of counter 5")));
  EXPECT_THAT(warnings(run_pe(raise + disable + lower)), ElementsAre(ContainsRegex("pe.c:4.*interrupt of counter 5")));
  EXPECT_THAT(warnings(run(raise + lower + disable)), IsEmpty());
}

constexpr const char* kByteStore = R"(volatile char* bytes = (volatile char*)VP_DSPM_BASE; bytes[0] = 1;
    bytes[1] = 1;
    return *vp_reg32(VP_DSPM_BASE) != 0x101;)";
constexpr const char* kByteLoad = R"(*vp_reg32(VP_DSPM_BASE) = 0x100;
    return *(volatile char*)(VP_DSPM_BASE + 1) != 1;)";

TEST_F(ErrataRun, SubWordAccessesWorkWithAWarningAndFailWithTheErrata) {
  for (const char* host : {kByteStore, kByteLoad}) {
    const Exited intended = run(host);
    EXPECT_EQ(intended.code, 0);
    EXPECT_THAT(warnings(intended), ElementsAre(ContainsRegex("host.c:4.*sub-word .* 0x10428001 in the DSPM")));
    EXPECT_EQ(run(host, {kErrata}).code, 1);
  }
}

TEST_F(ErrataRun, TheRtlGivesTheSameWarnings) {
  for (const char* host : {kByteStore, kByteLoad}) EXPECT_EQ(warnings(run(host, {}, "rtl")), warnings(run(host)));
}

TEST_F(ErrataRun, AnEnableWordClearsTheOthersOfItsContextOnly) {
  const std::string first =
      "volatile uint32_t* words = vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE); words[4] = 1U << 28;\n";
  const std::string both = first + "words[0] = 4;\nreturn words[4] == 0;";
  const Exited intended = run(both);
  EXPECT_EQ(intended.code, 0);
  EXPECT_THAT(warnings(intended), ElementsAre(ContainsRegex("host.c:4.*context 0.*disables source 156")));
  EXPECT_EQ(run(both, {kErrata}).code, 1);
  EXPECT_EQ(run(first + "words[32] = 4; return words[4] == 0 || words[32] != 4;", {kErrata}).code, 0);
  EXPECT_THAT(warnings(run(first + "for (int i = 0; i < 8; ++i) words[i] = 0;")), IsEmpty());
}

constexpr const char* kWild = "vp_evu_select(0, 0, VP_EVU_LOAD);\n*vp_reg32(VP_SRAM_BASE + 0x400) = 1;";

TEST_F(ErrataRun, AWildAccessIsNamedInBothModes) {
  EXPECT_THAT(warnings(run_pe(kWild)), ElementsAre(ContainsRegex("pe.c:4.* stores to 0x1c000400, which hangs")));
  EXPECT_THAT(warnings(run_pe(kWild, {kErrata})),
              ElementsAre(ContainsRegex("pe.c:4.* hangs on its access to 0x1c000400")));
}

TEST_F(ErrataRun, PeTestWarnsAndTakesAHangForAFault) {
  write_main("pe.c", kWild);
  write("t.csv", "from,to,port,event,count,expect\n100,200,spu0,read_request,1,\n");
  const Exited intended = VpProcess({"pe-test", "pe.c", "t.csv", "--fidelity", "fast", "--no-check"}).wait();
  EXPECT_EQ(intended.code, 0);
  EXPECT_THAT(warnings(intended), ElementsAre(ContainsRegex("pe.c:4.*hangs the board's PE")));
  const Exited board = VpProcess({"pe-test", "pe.c", "t.csv", "--fidelity", "fast", "--no-check", kErrata}).wait();
  EXPECT_EQ(board.code, 3);
  EXPECT_THAT(board.err, ContainsRegex("pe.c:4.* hangs on its access"));
}

TEST_F(ErrataRun, AnImageForTheOtherFetchIsToldFromOneForThis) {
  const auto of = [](const char* file, Words more = {}) {
    more.insert(more.end(), {"--pe", file});
    return warnings(run(kPause, more));
  };
  assemble("nop; nop; j .", "0x10426ffc");
  EXPECT_THAT(of("pe.elf"), ElementsAre(HasSubstr("pe.elf is linked for the board's PC + 4 fetch")));
  EXPECT_THAT(of("pe.bin"), ElementsAre(AllOf(HasSubstr("two no-ops"), HasSubstr("apmu.errata = true"))));
  EXPECT_THAT(of("pe.elf", {kErrata}), IsEmpty());
  EXPECT_THAT(of("pe.bin", {kErrata}), IsEmpty());
  assemble("nop; nop; j .", "0x10427000");
  EXPECT_THAT(of("pe.elf"), IsEmpty());
  EXPECT_THAT(of("pe.elf", {kErrata}), ElementsAre(HasSubstr("pe.elf is not linked for")));
  assemble("li a0, 1; j .", "0x10427000");
  EXPECT_THAT(of("pe.elf"), ElementsAre(ContainsRegex("pe.S:3.*the board skips")));
}

TEST_F(ErrataRun, TracesAndTrapsNameTheSameCodeInBothModes) {
  write("pe.c",
        "void stumble(void) {\n__builtin_trap();\n}\nvoid (*volatile step)(void) = stumble;\n"
        "int main(void) { step(); return 1; }\n");
  for (const char* mode : {"--set=apmu.errata=false", kErrata}) {
    EXPECT_THAT(run(kPause, {"--pe", "pe.c", mode, "--trace", "--out", "out"}).err,
                ContainsRegex("trapped: breakpoint .*\\(stumble, pe.c:2\\)"));
    EXPECT_THAT(read("out/main/pe.trace"), ContainsRegex("stumble +trap: breakpoint"));
  }
}

}  // namespace
}  // namespace vp
