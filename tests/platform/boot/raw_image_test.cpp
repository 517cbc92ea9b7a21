#include "tests/common/scratch_folder.h"
#include "tests/platform/boot/board_run.h"

namespace vp::test {
namespace {

using testing::HasSubstr;

using RawImageTest = InScratchFolder;

TEST_F(RawImageTest, TheCodeRunsAndFindsItsDataAtTheOffset) {
  const BoardPrograms programs;
  // The data image fills the bucket. Without it, the first period leaves no more than one budget there.
  write("first_bucket.c", R"(
      #include <stdint.h>
      #define DSPM(offset) (*(volatile uint32_t*)(0x10428000 + (offset)))
      int main(void) {
        DSPM(0x80) = 0xFF;
        while (DSPM(0x2000) == 0) {}
        return (int32_t)(DSPM(0x2008) << 2) >> 2 > 172000 ? 0 : 7;
      })");
  std::vector<std::string> keys = {"pe.firmware=" + programs["regulation_pe_code.bin"],
                                   "pe.data=" + programs["regulation_pe_data.bin"]};
  EXPECT_EQ(GuestRun(on_board("first_bucket.c", keys)).result.status, RunStatus::kFinished);
  keys.emplace_back("pe.data_offset=0x400");
  EXPECT_EQ(GuestRun(on_board("first_bucket.c", keys)).result.exit_code, 7U);
}

TEST_F(RawImageTest, EveryByteIsLoadedAndAnyChangeShowsInTheDigest) {
  write("empty.c", "int main(void) { return 0; }");
  write("code.BIN", std::string("\x13\0\0\0\x6f\0\0\0\x01\x02", 10));
  write("data", "abcde");
  const RunConfig config = on_board("empty.c", {"pe.firmware=code.BIN", "pe.data=data", "pe.data_offset=0x1FFF8"});
  GuestRun run(config);
  EXPECT_EQ(run.simulation.soc.peek32(VP_ISPM_BASE + 8), 0x0201U);
  EXPECT_EQ(run.simulation.soc.peek32(VP_DSPM_BASE + 0x1FFFC), std::uint32_t{'e'});
  write("data", "abcdf");
  EXPECT_NE(prepare_runs({config}).front().digest, run.plan.digest());
}

TEST_F(RawImageTest, WhatCannotBeLoadedIsRefused) {
  write("empty.c", "int main(void) { return 0; }");
  write("nop.bin", std::string("\x13\0\0\0", 4));
  write("empty.bin", "");
  write("large.bin", std::string(4097, '\1'));
  write("elf.bin", "\177ELF and more");
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases = {
      {{"pe.firmware=empty.bin"}, "an empty file"},
      {{"pe.firmware=large.bin"}, "needs 4100 bytes of ISPM"},
      {{"pe.firmware=elf.bin"}, "an ELF file, not a raw image"},
      {{"pe.firmware=nop.bin", "pe.data=missing.bin"}, "cannot open the raw image"},
      {{"pe.firmware=nop.bin", "pe.data=."}, "is not a file"},
      {{"pe.firmware=nop.bin", "pe.data=large.bin", "pe.data_offset=0x1F000"}, "bytes of DSPM"},
      {{"pe.firmware=nop.bin", "pe.data=nop.bin", "pe.data_offset=0x20000"}, "beyond the DSPM"},
      {{"pe.firmware=nop.bin", "pe.components=token_bucket"}, "it is a raw image"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT(error_of([&] { prepare_runs({config_of("empty.c", bad.first)}); }), HasSubstr(bad.second));
  EXPECT_THAT(prepare_runs({config_of("empty.c", {"pe.data=nop.bin"})}).front().notices,
              testing::Contains(HasSubstr("pe.data is not loaded")));
}

}  // namespace
}  // namespace vp::test
