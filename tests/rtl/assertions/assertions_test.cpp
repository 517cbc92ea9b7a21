#include <Vvp_llc.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <stdexcept>

#include "models/bus/verilated_design.h"

namespace vp {
namespace {

/// The LLC accepts nothing during its self-test, which follows the reset.
struct WaitingRead {
  WaitingRead() {
    llc.reset();
    llc->ar_valid_i = 1;
    llc->ar_addr_i = 0x8000'0000;
    llc.clock_edge();
    llc.clock_edge();
  }
  VerilatedDesign<Vvp_llc> llc;
};

auto violates(const char* assertion) { return testing::ThrowsMessage<std::logic_error>(testing::EndsWith(assertion)); }

TEST(Assertions, NameAHandshakeThatIsWithdrawnOrChanged) {
  WaitingRead withdrawn;
  withdrawn.llc->ar_valid_i = 0;
  EXPECT_THAT([&] { withdrawn.llc.clock_edge(); }, violates("vp_llc.ArStable"));

  WaitingRead changed;
  changed.llc->ar_addr_i += 8;
  EXPECT_THAT([&] { changed.llc.clock_edge(); }, violates("vp_llc.ArStable"));
}

TEST(Assertions, NameABrokenInvariantOutsideResetOnly) {
  WaitingRead bench;
  bench.llc->aw_valid_i = 1;
  bench.llc->aw_len_i = 9;
  EXPECT_NO_THROW(bench.llc.reset());
  EXPECT_THAT([&] { bench.llc.clock_edge(); }, violates("vp_llc.AwBurstFits"));
}

TEST(Assertions, AreOffUnlessAskedFor) {
  unsetenv("VP_ASSERTIONS");
  WaitingRead bench;
  setenv("VP_ASSERTIONS", "1", 1);
  bench.llc->ar_valid_i = 0;
  EXPECT_NO_THROW(bench.llc.clock_edge());
}

}  // namespace
}  // namespace vp
