#include <Vvp_tile.h>
#include <gtest/gtest.h>

#include "bench/baseline/baseline.h"
#include "models/bus/verilated_design.h"
#include "platform/guest/compiler.h"

namespace vp {
namespace {

/// What a core shows on its bus in one cycle.
template <typename Core>
std::array<std::uint64_t, 3> bus_of(const Core& core) {
  return {core.ar_valid_o ? core.ar_addr_o : 0, core.aw_valid_o ? core.aw_addr_o : 0,
          core.w_valid_o ? core.w_data_o : 0};
}

// Holds the speed patch, our memory macro and our zero counter to upstream's behaviour.
TEST(StockCoreTest, TheTileDrivesItsBusExactlyAsStockCva6Does) {
  Compiler compiler;
  const Image& program = compiler.build({.name = "paged_walk",
                                         .sources = {VP_SOURCE_DIR "/tests/models/core/paged_walk.c"},
                                         .flags = {"-DVP_MAIN_HART=0"},
                                         .isa = std::string(kRv64Imac)});
  bench::Baseline stock(program);
  bench::PinMemory memory(program);
  VerilatedDesign<Vvp_tile> design;
  Vvp_tile& tile = *design.operator->();
  tile.boot_addr_i = program.entry;
  design.reset();
  tile.core_rst_ni = 1;

  // The tile's first edge already ends the stock core's first cycle.
  stock.cycle([](const auto&) {});
  unsigned write_backs = 0;
  for (Cycle cycle = 0; cycle < 200'000; ++cycle) {
    memory.drive(tile);
    design.clock_edge();
    memory.sample(tile);
    std::array<std::uint64_t, 3> expected{};
    stock.cycle([&](const auto& core) { expected = bus_of(core); });
    ASSERT_EQ(bus_of(tile), expected) << "in cycle " << cycle;
    ASSERT_FALSE(tile.trap_o) << "in cycle " << cycle;
    write_backs += tile.aw_valid_o && tile.aw_ready_i;
  }
  EXPECT_EQ(tile.privilege_o, 1);
  EXPECT_GT(write_backs, 200U);
}

}  // namespace
}  // namespace vp
