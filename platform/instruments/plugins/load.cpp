#include "platform/instruments/plugins/load.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <stdexcept>

#include "common/digest.h"
#include "common/text.h"
#include "platform/guest/compiler.h"
#include "platform/instruments/plugins/plugin.h"

namespace vp {
namespace {

/// Each takes about four of the clock's 64 blocks.
constexpr std::size_t kMostPlugins = 8;

/// The values of the plug-ins' keys, by their whole names. A key that is absent has its default.
struct PluginValues {
  std::map<std::string, Value> values;
};

struct LoadedPlugin {
  Plugin plugin;
  std::filesystem::path file;
};

/// By name, so that the order in which they were named decides nothing. No library is ever closed.
std::map<std::string, LoadedPlugin>& loaded_plugins() {
  static std::map<std::string, LoadedPlugin> plugins;
  return plugins;
}

/// Of the libraries, and of all that came into the process with them, by their files.
std::map<std::string, std::string>& library_digests() {
  static std::map<std::string, std::string> digests;
  return digests;
}

std::set<std::string> shared_objects() {
  std::set<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* found) {
        static_cast<std::set<std::string>*>(found)->insert(object->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

using PluginEntry = void (*)(Plugin&);

PluginEntry open_library(const std::filesystem::path& file, const std::string& what, const Origin& origin) {
  constexpr const char* kBuildAgain = "build it again, with find_package(apmu-vp) finding this installation";
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
    origin.fail(what + " does not exist", fmt::format("build it first, and give its path from {}",
                                                      origin.file ? "this file's folder" : "the working folder"));
  }
  const std::set<std::string> before = shared_objects();
  // Local, so that two plug-ins can each have a Verilator runtime of their own. Ours is not exported.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) origin.fail(what + " cannot be loaded", kBuildAgain, {dlerror()});
  for (const std::string& object : shared_objects()) {
    if (!before.contains(object)) library_digests()[object] = Digest().add_file(object).hex();
  }
  const auto* version = static_cast<const char*>(dlsym(library, "vp_plugin_version"));
  void* entry = dlsym(library, "vp_plugin");
  if (version == nullptr || entry == nullptr)
    origin.fail(what + " has no entry", "define one with VP_PLUGIN(vp::Plugin& plugin) { ... }");
  if (std::string_view(version) != VP_INTERFACE_VERSION)
    origin.fail(fmt::format("{} was built for apmu-vp {}, and this is {}", what, version, VP_INTERFACE_VERSION),
                kBuildAgain);
  return reinterpret_cast<PluginEntry>(entry);
}

void add_key(const Plugin& plugin, const std::string& own, const ValueSpec& domain, const Value& preset,
             const std::string& description) {
  const std::string name = plugin.path_of(own);
  const auto field = [name, preset](RunConfig& config) {
    Value& value = config.part<PluginValues>().values.try_emplace(name, preset).first->second;
    return std::visit(
        []<typename Held>(Held& held) -> Key::Field {
          if constexpr (std::is_same_v<Held, std::int64_t>) {
            return reinterpret_cast<std::uint64_t*>(&held);
          } else {
            return &held;
          }
        },
        value);
  };
  plugin.registry.add_keys({{name, domain, field, description}});
}

void complete_port(EventPort& port) {
  constexpr unsigned kIds = 16;
  for (const auto& [word, id] : port.events) {
    if (id != 0 && id < kIds && (!port.is_multi_hot() || std::has_single_bit(id)) && word == lower_case(word)) continue;
    throw std::runtime_error(fmt::format("its event '{}' needs a name in lower case, and an ID of {}", word,
                                         port.is_multi_hot() ? "1, 2, 4 or 8" : "1 to 15"));
  }
  if (!port.sources.empty()) return;
  for (unsigned source = 0; source < kIds; ++source) port.sources.emplace_back(std::to_string(source), source);
}

void register_declarations(Plugin& plugin) {
  std::ranges::for_each(plugin.ports, complete_port);
  if (plugin.has_spu && !plugin.is_bus_master) throw std::runtime_error("it has an SPU, and is no bus master");
  add_key(plugin, "library", kLibrary, std::string(), "Its shared library");
  if (plugin.register_bytes != 0)
    add_key(plugin, "address", multiples(kBeatBytes, VP_DRAM_BASE - kBeatBytes), 0, "Where its registers begin");
  if (plugin.has_interrupt)
    add_key(plugin, "interrupt", integers(1, VP_PLIC_NUM_SOURCES - 1), 0, "Its source of the PLIC");
  if (plugin.has_spu || !plugin.ports.empty())
    add_key(plugin, "port", integers(1, VP_NUM_PORTS), 0, "Its first event port");
  for (const Plugin::OwnKey& key : plugin.keys)
    add_key(plugin, key.name, key.domain, key.domain.check(key.name, key.default_value, {}), key.description);
  for (FigureSpec figure : plugin.figures) {
    figure.path = plugin.path_of(figure.path);
    if (!figure.label.empty()) figure.label = plugin.name + ": " + figure.label;
    plugin.registry.figures.push_back(figure);
  }
}

template <typename Items, typename Name>
void refuse_twice(const Items& items, Name name, const char* what) {
  std::set<std::string> seen;
  for (const auto& item : items) {
    if (!seen.insert(item.*name).second)
      throw std::runtime_error(fmt::format("there is a {} '{}' already", what, item.*name));
  }
}

template <typename T>
T setting_of(const RunConfig& config, const Plugin& plugin, const char* key) {
  const auto& values = config.part<PluginValues>().values;
  const auto found = values.find(plugin.path_of(key));
  return found == values.end() ? T{} : std::get<T>(found->second);
}

void declare_plugin(const RunConfig& config, const Plugin& plugin, Topology& topology) {
  const auto place = [&](const char* key, const char* example) {
    if (const auto value = setting_of<std::int64_t>(config, plugin, key); value != 0)
      return static_cast<unsigned>(value);
    throw InputError(
        plugin.path_of(key) + " is not set",
        {.hint = fmt::format("under [plugins.{}], add a line such as {} = {}", plugin.name, key, example)});
  };
  if (plugin.register_bytes != 0)
    topology.add(AddressRange{plugin.name, place("address", "0x6000_0000"), plugin.register_bytes});
  if (plugin.has_interrupt) topology.add(Interrupt{plugin.name, place("interrupt", "20")});
  if (plugin.is_bus_master) topology.add(Manager{plugin.name, topology.next_source()});
  std::vector<EventPort> ports = plugin.ports;
  if (plugin.has_spu)
    ports.insert(ports.begin(), {"", 0, EventPort::Kind::kSpu, spu_event_words(), {{plugin.name, 0}}});
  for (unsigned index = 0; index < ports.size(); ++index) {
    ports[index].name = port_name(plugin, ports[index].name);
    ports[index].number = place("port", "10") + index;
    topology.add(ports[index]);
  }
}

void define_places(const RunConfig& config, CompileJob& job) {
  for (const std::string& name : plugins_of(config)) {
    const Plugin& plugin = loaded_plugins().at(name).plugin;
    const auto define = [&](std::string what, std::int64_t value) {
      what = fmt::format("VP_PLUGIN_{}_{}", name, what);
      std::ranges::transform(what, what.begin(), [](unsigned char letter) { return std::toupper(letter); });
      if (value != 0) job.flags.push_back(fmt::format("-D{}={:#x}", what, value));
    };
    for (const char* key : {"address", "interrupt", "port"}) define(key, setting_of<std::int64_t>(config, plugin, key));
    if (plugin.is_bus_master) define("source", topology_of(config).manager(name).source);
  }
}

void check_and_digest(const RunConfig& config, PreparedRun& prepared) {
  if (plugins_of(config).size() > kMostPlugins)
    throw InputError(fmt::format("a run can have {} plug-ins", kMostPlugins), {.hint = "join several blocks in one"});
  for (const std::string& name : plugins_of(config)) {
    const auto& [plugin, file] = loaded_plugins().at(name);
    const auto library = setting_of<std::string>(config, plugin, "library");
    if (std::error_code error; std::filesystem::equivalent(library, file, error)) continue;
    throw InputError(fmt::format("the plug-in '{}' has two libraries, {} and {}", name, in_quotes(file.string()),
                                 in_quotes(library)),
                     {.hint = "give each library a name of its own"});
  }
  // Those of other runs count too, since their instruments and workloads are in every run.
  for (const auto& [file, digest] : library_digests())
    prepared.digest = Digest().add(prepared.digest).add(digest).hex();
}

/// A module, so that no plug-in's name clashes with a block's.
class PluginSites final : public Instrument, sc_core::sc_module {
 public:
  explicit PluginSites(Simulation& simulation, const sc_core::sc_module_name& own = "plugins") : sc_module(own) {
    for (const std::string& name : plugins_of(simulation.plan.config))
      sites_.emplace_back(name.c_str(), loaded_plugins().at(name).plugin, simulation);
  }
  void measure(RunResult& result) override {
    for (const PluginSite& site : sites_) site.measure(result.stats);
  }
  bool come_to_rest() override {
    return std::ranges::count(sites_, false, &PluginSite::come_to_rest) == 0;  // Each must be asked.
  }
  void serialize(Archive& archive) override {
    for (const PluginSite& site : sites_) site.serialize(archive);
  }

 private:
  std::deque<PluginSite> sites_;
};

}  // namespace

std::optional<std::string> plugin_of_library_key(std::string_view key) {
  const std::vector<std::string_view> words = split(key, '.');
  const std::size_t count = words.size();
  if (count < 3 || words[count - 3] != "plugins" || words.back() != "library") return std::nullopt;
  return std::string(words[count - 2]);
}

void load_plugin(const std::string& name, const std::string& library, const Origin& origin) {
  if (library.empty() || loaded_plugins().contains(name)) return;
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    origin.fail(in_quotes(name) + " cannot be the name of a plug-in", "use lower-case letters, digits and '_'");
  const std::filesystem::path file = std::filesystem::absolute(library);
  const PluginEntry entry =
      open_library(file, fmt::format("the library {} of the plug-in '{}'", in_quotes(library), name), origin);
  Plugin& plugin = loaded_plugins().emplace(name, LoadedPlugin{{name, registry()}, file}).first->second.plugin;
  try {
    const std::size_t earlier_figures = registry().figures.size();
    entry(plugin);
    register_declarations(plugin);
    for (const FigureSpec& figure : std::span(registry().figures).subspan(earlier_figures)) {
      // Results carry no other declarations, and vp compare loads no library.
      if (figure.is_shown(Shown::kEverywhere) || (figure.label.empty() && !figure.worse)) continue;
      throw std::runtime_error(fmt::format("its figure '{}' needs a label, and must be shown everywhere", figure.path));
    }
    refuse_twice(registry().keys, &Key::name, "key");
    refuse_twice(registry().figures, &FigureSpec::path, "figure");
    refuse_twice(registry().workloads, &Workload::name, "workload");
  } catch (const std::exception& error) {
    origin.fail(fmt::format("the plug-in '{}' failed: {}", name, error.what()), "mend it, and build it again");
  }
}

std::map<std::string, std::string> plugin_libraries() {
  std::map<std::string, std::string> files;
  for (const auto& [name, loaded] : loaded_plugins()) files[name] = loaded.file;
  return files;
}

std::vector<std::string> state_keys_of(const std::string& plugin) {
  const Plugin& declared = loaded_plugins().at(plugin).plugin;
  std::vector<std::string> names;
  for (const Plugin::OwnKey& key : declared.keys) {
    if (!key.is_timing) names.push_back(declared.path_of(key.name));
  }
  return names;
}

bool is_key_of_absent_plugin(std::string_view key, const RunConfig& config) {
  return key.starts_with("plugins.") && std::ranges::count(plugins_of(config), split(key, '.')[1]) == 0;
}

bool is_part_of_absent_plugin(const std::string& part, const RunConfig& config) {
  return std::ranges::any_of(loaded_plugins(), [&](const auto& named) {
    const Plugin& plugin = named.second.plugin;
    const auto is_port = [&](const EventPort& port) { return port_name(plugin, port.name) == part; };
    return (part == plugin.name || std::ranges::any_of(plugin.ports, is_port)) &&
           std::ranges::count(plugins_of(config), plugin.name) == 0;
  });
}

std::vector<std::string> plugins_of(const RunConfig& config) {
  std::vector<std::string> names;
  for (const auto& [name, loaded] : loaded_plugins()) {
    if (!setting_of<std::string>(config, loaded.plugin, "library").empty()) names.push_back(name);
  }
  return names;
}

void register_plugins(Registry& registry) {
  registry.instruments.push_back(
      {.declare =
           [](const RunConfig& config, Topology& topology) {
             for (const std::string& name : plugins_of(config))
               declare_plugin(config, loaded_plugins().at(name).plugin, topology);
           },
       .link = [](const RunConfig& config, std::optional<unsigned>, CompileJob& job) { define_places(config, job); },
       .prepare = [](RunPlan& plan, PreparedRun& prepared) { check_and_digest(plan.config, prepared); },
       .attach = attach<PluginSites>});
}

}  // namespace vp
