#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/devices/peripheral.h"

namespace vp {

class PlicObserver {
 public:
  virtual ~PlicObserver() = default;
  /// A source has become pending.
  virtual void on_request(unsigned source, Cycle now) = 0;
  virtual void on_claim(unsigned source, unsigned context, Cycle now) = 0;
};

/// The interrupt controller of the RISC-V PLIC specification 1.0, with level-sensitive gateways. A request stays
/// pending until it is claimed, even if its line falls. A context's line follows a source's by one cycle.
class Plic final : public Peripheral {
 public:
  /// With `errata`, as on the board, writing an enable word clears the context's others.
  Plic(const sc_core::sc_module_name& name, Clock& clock, Address base, bool errata = false,
       unsigned harts = VP_BOARD_CORES);

  unsigned context_count() const { return context_count_; }

  /// The input whose bit i is source `first_source` + i. Call it during elaboration. Inputs may overlap: a source is
  /// high while any of them holds it high.
  Input<InterruptLines>& sources(unsigned first_source);
  void add_observer(PlicObserver& observer) { observers_.push_back(&observer); }
  void serialize(Archive& archive) override;

  /// Bit c is context c.
  InterruptOutput contexts{"contexts"};

 private:
  static constexpr unsigned kMostContexts = 2 * VP_MAX_CORES;
  static constexpr unsigned kSources = VP_PLIC_NUM_SOURCES;
  static constexpr unsigned kWordBits = 32;
  static constexpr unsigned kNoSource = 0;
  static constexpr unsigned kSetWords = kSources / kWordBits;
  /// A bit for each source, laid out as in the registers.
  using SourceSet = std::array<std::uint32_t, kSetWords>;

  struct SourceGroup {
    explicit SourceGroup(Block& owner) : input(owner) {}
    Input<InterruptLines> input;
    InterruptLines levels = 0;
  };

  static std::uint32_t bit_of(unsigned source) { return 1U << source % kWordBits; }

  Cycle update(Cycle now) override;
  void request(unsigned source);
  unsigned most_urgent(unsigned context) const;
  void claim(unsigned context);
  void complete(unsigned context, unsigned source);

  unsigned context_count_;
  std::vector<PlicObserver*> observers_;
  std::map<unsigned, SourceGroup> groups_;
  std::array<std::uint32_t, kSources> priority_{};
  SourceSet pending_{};
  SourceSet claimed_{};
  /// A SourceSet for each context.
  std::array<std::uint32_t, kMostContexts * kSetWords> enabled_{};
  std::array<std::uint32_t, kMostContexts> threshold_{};
};

}  // namespace vp
