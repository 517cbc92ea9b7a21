#include "platform/scenario/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <type_traits>

#include "common/data_dir.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr std::int64_t kMaxWord = std::numeric_limits<std::uint32_t>::max();
constexpr std::int64_t kMaxCycles = std::numeric_limits<std::int64_t>::max();

std::vector<Key> core_keys(unsigned core) {
  const std::string group = fmt::format("core{}.", core);
  const auto field = [core](auto member) {
    return [core, member](RunConfig& c) { return &(c.cores.at(core).*member); };
  };
  return {
      {group + "program",
       {Type::kProgram},
       [core](RunConfig& c) { return &c.cores.at(core).program; },
       "What the core runs"},
      {group + "share", positive_up_to(100), [core](RunConfig& c) { return &c.cores.at(core).share; },
       "The core's budget under a regulator, in percent of the peak rate"},
      {group + "ways",
       {Type::kWays},
       [core](RunConfig& c) { return &c.cores.at(core).ways; },
       "The LLC ways in which the core may allocate"},
      {group + "accesses", integers(0, kMaxWord), [core](RunConfig& c) { return &c.cores.at(core).accesses; },
       "Not 0: a stressor measures this many accesses after its warm-up, then ends the run; `paging` and `copy` make "
       "this many"},
      {group + "sources", {Type::kPaths}, field(&CoreConfig::sources), "More sources of a `.c` program"},
      {group + "includes", {Type::kPaths}, field(&CoreConfig::includes), "Folders of its headers"},
      {group + "flags",
       {Type::kTexts},
       field(&CoreConfig::flags),
       "More flags for its compiler, or for a built-in program's"},
      {group + "args", {Type::kTexts}, field(&CoreConfig::args), "Its arguments"},
      {group + "files", {Type::kPaths}, field(&CoreConfig::files), "Files that it can read"},
      {group + "begin",
       {Type::kSymbol},
       field(&CoreConfig::begin_symbol),
       "The measured region begins at this function or label"},
      {group + "end",
       {Type::kSymbol},
       field(&CoreConfig::end_symbol),
       "It ends at this one; by default, when that function returns"},
      {group + "exit", {Type::kSymbol}, field(&CoreConfig::exit_symbol), "The run ends at this function or label"},
  };
}

std::vector<Key> firmware_keys() {
  return {
      {"pe.firmware", {Type::kFirmware}, [](RunConfig& c) { return &c.pe_firmware; }, "What the APMU's PE runs"},
      {"pe.sources", {Type::kPaths}, [](RunConfig& c) { return &c.pe_sources; }, "More sources of that firmware"},
      {"pe.components",
       {Type::kComponents},
       [](RunConfig& c) { return &c.pe_components; },
       "Components to link with it"},
      {"pe.flags", {Type::kTexts}, [](RunConfig& c) { return &c.pe_flags; }, "More flags for its compiler"},
      {"pe.data",
       {Type::kRawImage},
       [](RunConfig& c) { return &c.pe_data; },
       "The data of firmware that is a raw `.bin` image"},
      {"pe.data_offset", integers(0, VP_DSPM_MAX_SIZE - 1), [](RunConfig& c) { return &c.pe_data_offset; },
       "Where they go, from the DSPM's base"},
  };
}

std::vector<Key> stressor_keys() {
  constexpr ValueSpec kBufferBytes = multiples(64, std::int64_t{32} << 20U);
  return {
      {"stressor.llc_bytes", kBufferBytes, [](RunConfig& c) { return &c.stressor.llc_bytes; },
       "Buffer of `llc_r` and `llc_rw`"},
      {"stressor.mm_bytes", kBufferBytes, [](RunConfig& c) { return &c.stressor.mm_bytes; },
       "Buffer of `mm_r` and `mm_rw`, and the two arrays of `copy` together"},
  };
}

std::vector<Key> hardware_keys() {
  return {
      {"boot.mode",
       {.type = Type::kChoice, .choices = kBootModes},
       [](RunConfig& c) { return &c.boot_mode; },
       "`rom`: only hart 0 is started, and the others wait in the board's boot ROM"},
      {"ccu.reads", integers(1, 4), [](RunConfig& c) { return &c.soc.ccu.reads; },
       "How many requests the coherence unit overlaps"},
      {"ccu.snoop_cycles", integers(3, 1000), [](RunConfig& c) { return &c.soc.ccu.snoop_cycles; },
       "From the coherence unit's grant until it issues the request"},
      {"ccu.response_cycles", integers(1, 1000), [](RunConfig& c) { return &c.soc.ccu.response_cycles; },
       "From a response's arrival until the core sees it"},
      {"ccu.release_cycles", integers(1, 1000), [](RunConfig& c) { return &c.soc.ccu.release_cycles; },
       "From the last beat's arrival until the next grant"},
      {"crossbar.request_cycles", integers(2, 1000), [](RunConfig& c) { return &c.soc.crossbar.request_cycles; },
       "From a manager's request until the subordinate sees it"},
      {"crossbar.response_cycles", integers(2, 1000), [](RunConfig& c) { return &c.soc.crossbar.response_cycles; },
       "The same for the way back"},
      {"llc.ways", powers_of_two(2, kMaxWays), [](RunConfig& c) { return &c.soc.llc.ways; }, "Ways of the LLC"},
      {"llc.sets", powers_of_two(2, 65536), [](RunConfig& c) { return &c.soc.llc.sets; },
       "Sets of the LLC; a line has 64 bytes"},
      {"llc.lookup_cycles", integers(1, 100), [](RunConfig& c) { return &c.soc.llc.lookup_cycles; },
       "How long a request occupies the hit/miss unit"},
      {"dram.read_cycles", integers(2, 10000), [](RunConfig& c) { return &c.soc.dram.read_cycles; },
       "From a read request until its first beat"},
      {"dram.write_cycles", integers(2, 10000), [](RunConfig& c) { return &c.soc.dram.write_cycles; },
       "From a write's last beat until its response"},
  };
}

std::vector<Key> observation_keys() {
  return {
      {"sample.cycles", integers(0, kMaxCycles), [](RunConfig& c) { return &c.sample.cycles; },
       "Cycles per row of `counters.csv`; 0 for no sampling"},
      {"sample.multiplex_cycles", integers(0, kMaxWord), [](RunConfig& c) { return &c.sample.multiplex_cycles; },
       "Not 0: counters that do not fit together take turns of this many cycles"},
      {"sample.optional",
       {Type::kBoolean},
       [](RunConfig& c) { return &c.sample.optional; },
       "`true`: if firmware needs the counters, go without sampling"},
      {"fault.core_spu_drop_every", integers(0, kMaxWord),
       [](RunConfig& c) { return &c.soc.fault.core_spu_drop_every; },
       "Not 0: each core's SPU loses one packet in this many"},
      {"fault.memory_spu_drop_every", integers(0, kMaxWord),
       [](RunConfig& c) { return &c.soc.fault.memory_spu_drop_every; }, "The same for the SPU in front of DRAM"},
  };
}

std::vector<Key> profile_keys() {
  return {
      {"profile.functions",
       {Type::kTexts},
       [](RunConfig& c) { return &c.profile.functions; },
       "The functions to profile"},
      {"profile.core",
       {.type = Type::kChoice, .choices = kProfiledCores},
       [](RunConfig& c) { return &c.profile.core; },
       "The core that runs them; `victim` is the one that is measured"},
      {"profile.method",
       {.type = Type::kChoice, .choices = kProfileMethods},
       [](RunConfig& c) { return &c.profile.method; },
       "The PE's profiler, or probes on the core to compare it with"},
  };
}

std::vector<Key> simulator_keys() {
  return {
      {"max_cycles", integers(0, kMaxCycles), [](RunConfig& c) { return &c.max_cycles; },
       "A run stops at this cycle; 0 for no limit"},
      {"idle_cycles", integers(1, kMaxCycles), [](RunConfig& c) { return &c.idle_cycles; },
       "A run has hung when no hart commits for this long and none waits for its timer, or the victim stays halted"},
      {"sim.batch", integers(1, 1'000'000), [](RunConfig& c) { return &c.soc.clock.batch; },
       "Cycles between returns to the SystemC kernel"},
      {"sim.sleep",
       {Type::kBoolean},
       [](RunConfig& c) { return &c.soc.clock.sleep; },
       "`false` evaluates every block in every cycle"},
      {"sim.shuffle_seed", integers(0, kMaxWord), [](RunConfig& c) { return &c.soc.clock.shuffle_seed; },
       "Not 0: blocks tick in a random order"},
  };
}

std::vector<Key> make_keys() {
  std::vector<Key> keys;
  const auto add = [&keys](const std::vector<Key>& more) { keys.insert(keys.end(), more.begin(), more.end()); };
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) add(core_keys(core));
  add(firmware_keys());
  add(regulator_keys());
  add(vision_keys());
  add(stressor_keys());
  add(apmu_keys());
  add(hardware_keys());
  add(fidelity_keys());
  add(observation_keys());
  add(profile_keys());
  add(simulator_keys());
  return keys;
}

const Key* parameter_key(std::string_view key_name) {
  static std::map<std::string, Key> made;
  const std::string name(key_name.substr(kParameterPrefix.size()));
  if (name.empty() || name.find('.') != std::string::npos) return nullptr;
  const Key key = {std::string(key_name), {Type::kWords}, [name](RunConfig& c) { return &c.parameters[name]; }, ""};
  return &made.try_emplace(name, key).first->second;
}

/// The alternative of Value that holds a field of this type.
template <typename Field>
using Held = std::conditional_t<std::is_integral_v<Field> && !std::is_same_v<Field, bool>, std::int64_t, Field>;

template <typename Field>
void store(Field* field, const Value& value) {
  *field = static_cast<Field>(std::get<Held<Field>>(value));
}
void store(Fidelity* field, const Value& value) { *field = fidelity_named(std::get<std::string>(value)); }

template <typename Field>
Value load(const Field* field) {
  return static_cast<Held<Field>>(*field);
}
Value load(const Fidelity* field) { return std::string(to_string(*field)); }

std::vector<std::string> keys_in_group(std::string_view group) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.name.starts_with(std::string(group) + '.')) names.push_back(key.name);
  }
  return names;
}

}  // namespace

void Key::set(RunConfig& config, const Value& value) const {
  std::visit([&value](auto* target) { store(target, value); }, field(config));
}

const std::vector<Key>& all_keys() {
  static const std::vector<Key> keys = make_keys();
  return keys;
}

const Key* find_key(std::string_view name) {
  if (name.starts_with(kParameterPrefix)) return parameter_key(name);
  const std::vector<Key>& keys = all_keys();
  const auto found = std::find_if(keys.begin(), keys.end(), [name](const Key& key) { return key.name == name; });
  return found == keys.end() ? nullptr : &*found;
}

const Key& require_key(std::string_view name, const Origin& origin, const std::vector<std::string>& other_names) {
  if (const Key* key = find_key(name)) return *key;

  std::vector<std::string> names = other_names;
  for (const Key& key : all_keys()) names.push_back(key.name);
  std::string hint = did_you_mean(name, names);
  // TOML puts a key into the table above it, which is easily overlooked.
  const std::size_t dot = name.find('.');
  const std::string_view group = name.substr(0, dot);
  const std::string_view rest = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  if (origin.file && std::find(names.begin(), names.end(), rest) != names.end()) {
    hint = fmt::format("if you mean '{}', move it above the first [table] header", rest);
  }
  const std::vector<std::string> siblings = keys_in_group(group);
  origin.fail("unknown key " + in_quotes(name), hint,
              {siblings.empty() ? manual_page("keys.md") + " lists the keys"
                                : fmt::format("the keys of {} are {}", group, name_list(siblings))});
}

bool is_key_group(std::string_view name) {
  return std::string(name) + '.' == kParameterPrefix || !keys_in_group(name).empty();
}

std::vector<std::pair<std::string, Value>> key_values(RunConfig config) {
  std::vector<std::pair<std::string, Value>> values;
  for (const Key& key : all_keys()) {
    values.emplace_back(key.name, std::visit([](const auto* source) { return load(source); }, key.field(config)));
  }
  for (const auto& [name, words] : config.parameters) values.emplace_back(std::string(kParameterPrefix) + name, words);
  return values;
}

}  // namespace vp
