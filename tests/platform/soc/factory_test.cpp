// The twins are cycle-exact, so no result would show that the wrong form was built.

#include "platform/soc/factory.h"

#include <gtest/gtest.h>

#include <typeindex>

#include "models/memory/llc.h"
#include "platform/soc/soc.h"
#include "tests/support/kernel.h"

namespace vp::test {
namespace {

bool llc_is_twin(const LlcConfig& config) {
  const FreshKernel kernel;
  Clock clock("clock", {});
  return dynamic_cast<Llc*>(make_llc(clock, config).get()) != nullptr;
}

TEST(Factory, TheLlcIsRtlOnlyIfAskedForAndOfItsGeometry) {
  EXPECT_FALSE(llc_is_twin({}));
  EXPECT_TRUE(llc_is_twin({.fidelity = Fidelity::kFast}));
  EXPECT_TRUE(llc_is_twin({.ways = 8}));
}

TEST(Factory, OneCoreCanBeFastAmongRtl) {
  const FreshKernel kernel;
  SocConfig config;
  config.tiles[1].fidelity = Fidelity::kFast;
  const Soc soc(config, {});
  const auto form = [&soc](unsigned core) {
    const Tile& tile = soc.core(core).tile;
    return std::type_index(typeid(tile));
  };
  EXPECT_NE(form(0), form(1));
  EXPECT_EQ(form(0), form(2));
  EXPECT_EQ(soc.apmu.config().fidelity, Fidelity::kRtl);
}

}  // namespace
}  // namespace vp::test
