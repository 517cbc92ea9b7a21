// The choice of each block's form, through the real program.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Fidelities : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("sweep.c", R"(static volatile int words[512];
        int main(void) {
          for (int i = 0; i < 1024; i += 4) ++words[i % 512];
          return words[0] - 2;
        })");
  }

  static Exited sweep(std::vector<std::string> more) {
    more.insert(more.begin(), {"--program", "sweep.c", "--out", "o"});
    Exited exited = VpProcess(std::move(more)).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
    return exited;
  }
  static json written() { return json::parse(read("o/results.json")); }
  static json main_run(const char* field) { return written().at("runs").at("main").at(field); }
};

TEST_F(Fidelities, BothAgreeWithTheRtl) {
  EXPECT_THAT(sweep({"--fidelity", "both"}).out, ContainsRegex("main +[0-9]{3} +0 +0 .*x\n"));
  EXPECT_EQ(written().at("comparison").at("main").at("fast").at("cycles"), main_run("cycles"));
  EXPECT_TRUE(std::filesystem::exists("o/main.fast/console.txt"));
}

TEST_F(Fidelities, NoRunStandsInForOneWithOtherRtl) {
  EXPECT_THAT(sweep({"--fidelity", "fast"}).out, HasSubstr("(fidelity: fast)"));
  EXPECT_EQ(written().at("fidelity"), "fast");
  sweep({"--set", "fidelity=fast"});
  EXPECT_EQ(main_run("reused"), true);
  for (const std::string block : {"core0", "core3", "apmu", "spu", "llc"}) {
    EXPECT_THAT(sweep({"--fidelity", "fast", "--set", block + ".fidelity=rtl"}).out,
                HasSubstr(block + " on rtl, the rest fast"));
    EXPECT_EQ(main_run("reused"), false) << block;
    EXPECT_EQ(main_run("fidelity"), "mixed");
  }
  EXPECT_THAT(sweep({}).out, ContainsRegex("main +fidelity +mixed +rtl"));
}

TEST_F(Fidelities, AFastCoreHasTheCachesThatItIsGiven) {
  const auto reads = [](const std::string& setting) {
    sweep({"--fidelity", "fast", "--set", setting});
    return main_run("cores").at(0).at("llc_reads").get<int>();
  };
  const int usual = reads("core1.dcache_bytes=256");
  EXPECT_GT(reads("core0.dcache_bytes=256"), usual + 100);
  EXPECT_GT(reads("core0.icache_bytes=256"), usual);
}

TEST_F(Fidelities, TheLlcSaysWhenItCannotBeRtl) {
  EXPECT_THAT(sweep({"--set", "llc.ways=8", "--quiet"}).err, HasSubstr("its C++ twin is simulated"));
  EXPECT_EQ(sweep({"--set", "llc.ways=8", "--quiet", "--fidelity", "fast"}).err, "");
}

}  // namespace
}  // namespace vp
