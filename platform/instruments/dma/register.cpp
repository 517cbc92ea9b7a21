// The DMA engine, which joins the SoC as a plug-in's block does.

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "models/bus/archive.h"
#include "models/devices/dma.h"
#include "platform/guest/placement.h"
#include "platform/instruments/dma/dma_config.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr const char* kDma = "dma";
/// The stressor's two buffers lie between the stub's code and its stacks.
constexpr Address kLargestBuffer = 16 << 20;
constexpr Address kReadBuffer = kStubBase + kLargestBuffer;
constexpr Address kWriteBuffer = kReadBuffer + kLargestBuffer;

void declare_dma(const RunConfig& config, Topology& topology) {
  if (!config.part<DmaConfig>().is_present()) return;
  topology.add(AddressRange{kDma, VP_DMA_BASE, VP_DMA_SIZE});
  topology.add(Interrupt{kDma, VP_IRQ_DMA});
  topology.add(Manager{.name = kDma, .source = VP_DMA_SOURCE(config.soc.cores), .is_coherent = true});
  topology.add(EventPort{kDma, VP_PORT_DMA_SPU, EventPort::Kind::kSpu, spu_event_words(), {{kDma, 0}}});
}

void check_buffers(RunPlan& plan, PreparedRun& /*run*/) {
  const auto& config = plan.config.part<DmaConfig>();
  if (!config.is_stressor()) return;
  for (const Image& image : plan.images) {
    if (!overlaps(image, kReadBuffer, config.bytes) && !overlaps(image, kWriteBuffer, config.bytes)) continue;
    throw InputError(
        fmt::format("the program lies in the DMA's buffers, at {:#x} and {:#x}", kReadBuffer, kWriteBuffer),
        {.where = image.name, .hint = "link it lower"});
  }
}

class DmaSite final : public Instrument {
 public:
  explicit DmaSite(Simulation& run)
      : run_(run),
        dma_(kDma, soc_.clock, VP_DMA_BASE),
        spu_("dma_spu", soc_.clock,
             {.source_mask = 0,
              .extra_delay = soc_.core(0).spu.config().extra_delay,
              .fidelity = run.plan.config.soc.spu_fidelity}) {
    dma_.manager().bind(spu_.link.in);
    soc_.add_manager(kDma, spu_.link.out);
    soc_.add_event_port(kDma, spu_);
    soc_.map({kDma}, dma_.bus());
    soc_.connect_irq(kDma, dma_.interrupt);
    spu_.link.add_observer(tally_);
    spu_.link.add_observer(soc_.latency.core_link(source_));
    run.roi.add_dma(source_, tally_, [this] { return dma_.paused_cycles(soc_.clock.elapsed()); });
  }

  // It runs no code that could do this, so it is loaded as a program is.
  void start() override {
    const RunConfig& run = run_.plan.config;
    const auto& config = run.part<DmaConfig>();
    const std::uint32_t forbidden = ~run.permitted_ways(config.ways) & ((1U << run.soc.llc.ways) - 1);
    const unsigned shift = 16 * (source_ % 2);
    // A restored run may have more ways.
    if (std::exchange(forbidden_, forbidden) != forbidden)
      soc_.poke32(way_masks_, (soc_.peek32(way_masks_) & ~(0xFFFFU << shift)) | forbidden << shift);
    if (is_restored_ || !config.is_stressor()) return;
    soc_.poke32(VP_DMA_BASE + VP_DMA_FROM, kReadBuffer);
    soc_.poke32(VP_DMA_BASE + VP_DMA_TO, kWriteBuffer);
    soc_.poke32(VP_DMA_BASE + VP_DMA_BYTES, config.bytes);
    const auto directions = std::ranges::find(kDmaTraffic, config.traffic) - kDmaTraffic.begin();
    soc_.poke32(VP_DMA_BASE + VP_DMA_CONTROL, directions | VP_DMA_REPEATS);
  }

  bool come_to_rest() override { return dma_.freeze(); }
  void serialize(Archive& archive) override {
    archive.part(kDma, [&] {
      dma_.serialize(archive);
      archive(forbidden_);
      is_restored_ = archive.restores();
    });
  }

 private:
  Simulation& run_;
  Soc& soc_ = run_.soc;
  unsigned source_ = soc_.topology().manager(kDma).source;
  /// Two sources share a word.
  Address way_masks_ = VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + Address{source_} / 2 * 4;
  Dma dma_;
  Spu spu_;
  TrafficTally tally_;
  std::uint32_t forbidden_ = 0;
  bool is_restored_ = false;
};

}  // namespace

void register_dma(Registry& registry) {
  registry.add_keys({
      {"soc.dma", kBoolean, field_of(&DmaConfig::is_asked_for),
       "`true`: there is a DMA engine, even with no `dma.traffic`"},
      {"dma.traffic", one_of(kDmaTraffic), field_of(&DmaConfig::traffic),
       "The DMA engine runs as a stressor, without end"},
      {"dma.bytes", multiples(VP_DMA_BEAT_BYTES, kLargestBuffer), field_of(&DmaConfig::bytes),
       "Each of that stressor's buffers"},
      {"dma.ways", of_type(Type::kWays), field_of(&DmaConfig::ways),
       "The LLC ways in which the DMA engine may allocate"},
  });
  const auto attach_if_present = [](Simulation& run) {
    return run.plan.config.part<DmaConfig>().is_present() ? attach<DmaSite>(run) : nullptr;
  };
  registry.instruments.push_back({.declare = declare_dma, .prepare = check_buffers, .attach = attach_if_present});
}

}  // namespace vp
