#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/sim/figure.h"
#include "platform/sim/instrument.h"
#include "platform/sim/key.h"
#include "platform/sim/run.h"
#include "platform/sim/workload.h"
#include "platform/soc/topology.h"

namespace vp {

class Simulation;
class Compiler;
struct CompileJob;

/// An instrument's part in each stage of a run. Any may be left out. The first six are in the parent process, where
/// they touch no SystemC and may throw InputError.
struct InstrumentSpec {
  /// Those that it may write into a run's folder.
  std::vector<std::string> files{};
  /// Adds the parts of the SoC that `attach` will wire.
  std::function<void(const RunConfig&, Topology&)> declare{};
  /// Adds to the build of a core's program, or with no core to that of the firmware.
  std::function<void(const RunConfig&, std::optional<unsigned> core, CompileJob&)> link{};
  /// Builds and places all that the cores run, in the platform's stead, and returns true; or leaves the run alone.
  std::function<bool(Compiler&, RunPlan&, PreparedRun&)> place{};
  /// Whether a program of --program must pass through the stub, for its halt handler.
  std::function<bool(const RunPlan&)> needs_stub{};
  /// Once all is built. It adds to the run's digest whatever decides the results and is in no key or image.
  std::function<void(RunPlan&, PreparedRun&)> prepare{};
  /// The same once the images have their parameters, and so are final.
  std::function<void(RunPlan&, PreparedRun&)> confirm{};
  /// Before the simulation that is reported: for others, in child processes.
  std::function<void(RunPlan&, const std::filesystem::path& folder, const RunListener&)> rehearse{};
  /// Null if it has nothing to do in this run.
  std::function<std::unique_ptr<Instrument>(Simulation&)> attach{};
};

/// For InstrumentSpec::attach, if the instrument's constructor takes the simulation.
template <typename Kind>
std::unique_ptr<Instrument> attach(Simulation& simulation) {
  return std::make_unique<Kind>(simulation);
}

/// All that the platform can be told, run and measure. What is built in adds itself just as a plug-in does.
struct Registry {
  /// Each goes behind those of its group.
  void add_keys(std::vector<Key> more);
  void add_figures(std::vector<FigureSpec> more);

  /// Null if there is none of this name.
  const Key* find_key(std::string_view name) const;
  const Workload* find_workload(std::string_view name) const;
  /// For a path that is declared.
  const FigureSpec& figure(const std::string& path) const { return *find_figure(figures, path); }
  /// Those of the simulation and of all instruments.
  std::vector<std::string> run_files() const;

  std::list<Key> keys;
  /// In the manual's order. The first that matches a path holds for it.
  std::vector<FigureSpec> figures;
  /// What a run's object in results.json has in place of the figures that it does not give.
  Stats absent;
  /// In the order in which they are called.
  std::vector<InstrumentSpec> instruments;
  std::vector<Workload> workloads;
  /// Components in firmware/pe/ that `pe.firmware` can name.
  std::vector<std::string> firmware;
};

/// Starts with the features that platform/CMakeLists.txt lists.
Registry& registry();

/// The SoC with all that the instruments declare. Throws InputError if two parts clash.
Topology topology_of(const RunConfig& config);

}  // namespace vp
