#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/instruments/plugins/interface_version.h"
#include "platform/instruments/plugins/plugin_site.h"
#include "platform/sim/registry.h"

// What a plug-in's library includes. docs/extending.md is the guide.

namespace vp {

/// A library, under one name of a scenario. Its entry fills this in before any run, and must not touch SystemC.
struct Plugin {
  struct OwnKey {
    std::string name;
    ValueSpec domain;
    Value default_value;
    std::string description{};
    /// It has no bearing on the block's state, so a snapshot can be restored with another value.
    bool is_timing = false;
  };

  const std::string name;
  /// For instruments and workloads.
  Registry& registry;

  /// Not 0: it has the key `address`.
  Address register_bytes = 0;
  /// It has the key `interrupt`.
  bool has_interrupt = false;
  bool is_bus_master = false;
  /// An SPU watches the bus master, from the event port that the key `port` names.
  bool has_spu = false;
  /// They take the next numbers, and have the plug-in's name in front of theirs: "NAME_rows", or "NAME" for none.
  std::vector<EventPort> ports{};
  /// Their names and paths follow "plugins.NAME.".
  std::vector<OwnKey> keys{};
  std::vector<FigureSpec> figures{};
  /// Makes and wires all that is declared above, in each run's own process.
  std::function<void(PluginSite&)> build{};

  std::string path_of(const std::string& own) const { return "plugins." + name + '.' + own; }
};

}  // namespace vp

/// Begins the library's entry: `VP_PLUGIN(vp::Plugin& plugin) { ... }`.
#define VP_PLUGIN                                                                                  \
  extern "C" [[gnu::visibility("default")]] const char vp_plugin_version[] = VP_INTERFACE_VERSION; \
  extern "C" [[gnu::visibility("default")]] void vp_plugin
