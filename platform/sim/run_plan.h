#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/counters/allotment.h"
#include "platform/guest/image.h"
#include "platform/sim/roi_symbols.h"
#include "platform/sim/run_config.h"
#include "platform/sim/workload.h"

namespace vp {

/// The DRAM that firmware/sdk/host.ld gives a program.
inline constexpr Address kProgramBytes = 64 << 20;
inline constexpr std::string_view kStubName = "the resident stub";

/// A run's configuration, with all that is to be loaded. Instruments keep their plans in its parts.
struct RunPlan : Parts {
  RunConfig config;
  /// For the cores, the resident stub included.
  std::vector<Image> images;
  /// Where each hart starts; none for an idle one.
  std::array<std::optional<Address>, VP_MAX_CORES> starts;
  /// For each hart that starts, the index of its program in `images`.
  std::array<std::size_t, VP_MAX_CORES> programs{};
  /// The same for the boot ROM, if there is one.
  std::optional<std::size_t> boot_rom;
  std::array<RoiSymbols, VP_MAX_CORES> roi_symbols;
  std::vector<Address> tohost_addresses;
  std::vector<Address> measure_addresses;
  /// A word for each core in which its endless workload says that it is warm, if those are not the stub's.
  std::optional<Address> warm_flags;
  /// For a hart whose workload is checked: computes what it must have left in memory when it ends the run.
  std::array<std::function<std::vector<GuestArray>()>, VP_MAX_CORES> expected;
  std::optional<Image> firmware;
  /// Where an operating system's driver sleeps while its core is halted. The driver also releases the PE, once the
  /// cores can answer it.
  std::optional<Image::Symbol> driver_code;
  /// The components that the programs carry, for naming functions.
  std::vector<Image> loadables;
  /// Who has which of the APMU's counters; empty if the firmware does not say.
  std::vector<CounterOwner> counter_owners;

  /// Harts start in the resident stub: in a scenario, and where a bare program needs its halt handler.
  bool has_stub() const;
  /// The cores answer halts, whatever their programs are.
  bool has_halt_handler() const { return driver_code || has_stub(); }
  /// A bit for each core whose halt channel is kept for that.
  std::uint32_t halt_channels() const;
  /// Of the images.
  std::string digest() const;
  std::string source_digest() const;
};

/// As far as its symbols tell.
bool may_halt(const Image& firmware);

}  // namespace vp
