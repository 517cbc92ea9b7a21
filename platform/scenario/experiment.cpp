#include "platform/scenario/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "common/data_dir.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/guest/sources.h"
#include "platform/instruments/plugins/load.h"
#include "platform/instruments/profile/profile_config.h"
#include "platform/instruments/sampler/sample_config.h"
#include "platform/scenario/core_count.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr std::string_view kFirmwareKey = "pe.firmware";
constexpr std::string_view kSourcesKey = "pe.sources";

/// The settings that are in force, by key: a later one replaces an earlier one.
class Layers {
 public:
  explicit Layers(bool has_rtl) : default_fidelity_(has_rtl ? Fidelity::kRtl : Fidelity::kFast) {}

  void add(const Setting& setting) { settings_[setting.key->name] = &setting; }
  void add(const std::vector<Setting>& settings) {
    // A named size replaces the width and height of earlier layers, but not those beside it.
    for (const Setting& setting : settings) {
      if (!setting.key->is_preset) continue;
      for (const Setting& implied : setting.implied()) settings_.erase(implied.key->name);
    }
    for (const Setting& setting : settings) add(setting);
  }

  void drop_fidelities() {
    std::erase_if(settings_, [](const auto& entry) { return chooses_fidelity(*entry.second->key); });
  }

  /// A file's sources go with its firmware. Those of --set stay.
  void replace_sources(const Texts& sources) {
    std::erase_if(settings_, [](const auto& entry) { return entry.first == kSourcesKey && entry.second->origin.file; });
    more_sources_ = sources;
  }

  const std::map<std::string, const Setting*>& settings() const { return settings_; }

  RunConfig config(const Scenario& scenario) const {
    RunConfig config;
    config.bare_harts = scenario.bare_harts;
    const auto whole = settings_.find(std::string(kFidelityKey));
    set_every_block(config, whole == settings_.end() ? default_fidelity_
                                                     : fidelity_named(std::get<std::string>(whole->second->value)));
    for (const bool presets : {false, true}) {
      for (const auto& [name, setting] : settings_) {
        if (setting->key->is_preset != presets) continue;
        for (const Setting& implied : setting->implied()) implied.key->set(config, implied.value);
      }
    }
    for (const auto& [name, setting] : settings_) setting->key->set(config, setting->value);
    config.pe_sources.insert(config.pe_sources.end(), more_sources_.begin(), more_sources_.end());
    config.is_rom_scenario = config.boots_from_rom() && scenario.bare_harts == 0;
    if (config.boots_from_rom()) config.bare_harts = std::max(config.bare_harts, 1U);
    return config;
  }

  std::string firmware() const {
    const auto found = settings_.find(std::string(kFirmwareKey));
    return found == settings_.end() ? std::string(kNoFirmware) : std::get<std::string>(found->second->value);
  }

 private:
  Fidelity default_fidelity_;
  std::map<std::string, const Setting*> settings_;
  Texts more_sources_;
};

void check_file_exists(const Setting& setting) {
  const std::vector<std::string> built_in = setting.key->domain.built_in_names();
  if (built_in.empty()) return;
  const auto& value = std::get<std::string>(setting.value);
  if (std::find(built_in.begin(), built_in.end(), value) != built_in.end()) return;
  if (setting.key->domain.type == Type::kProgram && is_source_file(value) && is_glob(value)) return;
  const std::filesystem::path path = value;
  std::error_code error;
  // Any other trouble with the file shows when it is read.
  if (std::filesystem::status(path, error).type() != std::filesystem::file_type::not_found) return;

  const char* what = setting.key->domain.type == Type::kProgram ? "program" : "firmware";
  const std::filesystem::path folder =
      setting.origin.file ? std::filesystem::path(setting.origin.file->path).parent_path() : "";
  const bool bare_word = !path.has_extension() && path.parent_path() == folder;
  if (bare_word && !setting.origin.option.starts_with("--program")) {
    const std::string name = path.filename().string();
    setting.origin.fail(fmt::format("unknown {} {}", what, in_quotes(name)), did_you_mean(name, built_in),
                        {fmt::format("{} takes {}", setting.key->name, setting.key->domain.describe())});
  }
  setting.origin.fail(fmt::format("the {} file {} does not exist", what, in_quotes(value)),
                      fmt::format("give the path of an ELF or .c file, from {}",
                                  setting.origin.file ? "the scenario's folder" : "the working folder"));
}

void check_ways_exist(const Setting& setting, const ResolvedRun& run) {
  if (setting.key->domain.type != Type::kWays) return;
  const auto* ways = std::get_if<Ways>(&setting.value);
  const unsigned count = run.config.soc.llc.ways;
  if (ways == nullptr || ways->empty() || ways->back() < count) return;
  setting.origin.fail(
      fmt::format("{} names way {}, but llc.ways is {} in run '{}'", setting.key->name, ways->back(), count, run.name),
      fmt::format("use ways 0 to {}, or raise llc.ways", count - 1));
}

/// The command line's settings, parsed and checked.
class CommandLine {
 public:
  CommandLine(const Scenario& scenario, const Overrides& overrides)
      : scenario_(scenario), fidelity_(overrides.fidelity) {
    for (const std::string& assignment : overrides.assignments) parse_assignment(assignment);
    if (overrides.max_cycles) last_.push_back(parse_option("--max-cycles", "max_cycles", *overrides.max_cycles));
    if (overrides.sample_cycles) {
      last_.push_back(parse_option("--sample", "sample.cycles", *overrides.sample_cycles));
      last_.push_back({find_key("sample.optional"), false, {}});
    }
    if (overrides.profile) last_.push_back(parse_option("--profile", "profile.functions", *overrides.profile));
    for (const std::string& file : overrides.firmware) add_firmware(file);
  }

  const std::vector<Setting>& for_every_run() const { return every_run_; }

  /// An empty name stands for the base configuration.
  void apply(const std::string& run, Layers& layers) const {
    if (fidelity_) {
      layers.drop_fidelities();
      layers.add(*fidelity_);
    }
    layers.add(every_run_);
    if (const auto own = one_run_.find(run); own != one_run_.end()) layers.add(own->second);
    layers.add(last_);
    if (!firmware_ || (scenario_.bare_harts == 0 && layers.firmware() == kNoFirmware)) return;
    layers.add(*firmware_);
    layers.replace_sources(sources_);
  }

 private:
  void add_firmware(const std::string& file) {
    const Setting setting = parse_option("--pe", kFirmwareKey, file);
    check_file_exists(setting);
    if (!firmware_) firmware_ = setting;
    if (setting.value == firmware_->value) return;
    const Value none = std::string(kNoFirmware);
    if (setting.value == none || firmware_->value == none) {
      setting.origin.fail("the files of several --pe are linked together, and none is no file", "give --pe none alone");
    }
    const auto& source = std::get<std::string>(setting.value);
    if (std::ranges::count(sources_, source) == 0) sources_.push_back(source);
  }

  static Setting parse_option(std::string_view option, std::string_view key_name, const std::string& text) {
    const Key& key = *find_key(key_name);
    const Origin origin{.option = fmt::format("{} {}", option, text)};
    return {&key, key.domain.parse(option, text, origin), origin};
  }

  void parse_assignment(std::string_view assignment) {
    constexpr std::string_view kRuns = "runs.";
    const Origin origin{.option = fmt::format("--set {}", assignment)};
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      origin.fail("--set needs a key and a value", "write KEY=VALUE, such as --set regulator.period=4000");
    }
    std::string_view name = trim(assignment.substr(0, equals));
    std::vector<Setting>* settings = &every_run_;
    if (name.starts_with(kRuns)) {
      name.remove_prefix(kRuns.size());
      const std::string run(name.substr(0, name.find('.')));
      scenario_.require_run(run, origin);
      if (run == name) origin.fail("the key is missing", fmt::format("write --set runs.{}.KEY=VALUE", run));
      name.remove_prefix(run.size() + 1);
      settings = &one_run_[run];
    }
    const Key& key = require_key(name, origin);
    // A bare program runs without the stub that starts the cores and partitions the LLC.
    if (scenario_.bare_harts != 0 && (key.domain.type == Type::kProgram || key.domain.type == Type::kWays)) {
      origin.fail(key.name + " cannot be set with --program",
                  "to give each core its own program or ways, write a scenario");
    }
    settings->push_back({&key, key.domain.parse(name, assignment.substr(equals + 1), origin), origin});
  }

  const Scenario& scenario_;
  std::optional<Setting> fidelity_;
  std::vector<Setting> every_run_;
  std::map<std::string, std::vector<Setting>> one_run_;
  std::vector<Setting> last_;
  std::optional<Setting> firmware_;
  Texts sources_;
};

/// Returns whether it had to.
bool let_twin_stand_in(LlcConfig& llc) {
  return !llc.fits_rtl() && std::exchange(llc.fidelity, Fidelity::kFast) == Fidelity::kRtl;
}

void ask_for_evus(const Scenario& scenario, RunConfig& config) {
  for (unsigned core = 0; core < config.soc.cores; ++core) {
    const auto counts_it = [name = fmt::format("evu{}", core)](const CounterWords& words) {
      return words.fields.contains("port") && lower_case(words.fields.at("port").text) == name;
    };
    const bool is_watched = core == config.victim() || core == profiled_core(config);
    if (is_watched || std::ranges::any_of(scenario.counters, counts_it)) config.soc.needs_evu.at(core) = true;
  }
}

ResolvedRun resolve_run(const Scenario& scenario, const RunSpec& spec, const CommandLine& command_line, bool has_rtl,
                        Experiment& experiment) {
  Layers layers(has_rtl);
  layers.add(scenario.base);
  layers.add(spec.overrides);
  const RunConfig own = layers.config(scenario);
  command_line.apply(spec.name, layers);

  ResolvedRun run{spec.name, layers.config(scenario)};
  run.firmware_replaced = run.config.pe_firmware != own.pe_firmware ||
                          (run.config.has_firmware() && run.config.pe_sources != own.pe_sources);
  run.functions_replaced = run.config.part<ProfileConfig>().functions != own.part<ProfileConfig>().functions;
  check_harts_exist(run.config);
  const auto count = layers.settings().find(std::string(kCoresKey));
  for (const auto& [name, setting] : layers.settings()) {
    if (is_key_of_absent_core(name, run.config)) {
      if (const auto notice =
              leave_out(*setting, count != layers.settings().end() ? count->second : nullptr, run.config))
        experiment.notices.push_back(*notice);
      continue;
    }
    check_file_exists(*setting);
    check_ways_exist(*setting, run);
    if (!has_rtl) refuse_rtl(*setting);
    check_tile_size(*setting, run.name, run.config);
    const auto notice = setting->key->notice ? setting->key->notice(setting->value, run.config) : std::nullopt;
    if (notice) experiment.notices.push_back(*notice);
    if (name.starts_with(kParameterPrefix)) experiment.parameters.push_back(*setting);
  }
  if (run.config.soc.cores > VP_BOARD_CORES) ask_for_evus(scenario, run.config);
  const Topology topology = topology_of(run.config);
  auto& sample = run.config.part<SampleConfig>();
  for (const CounterWords& words : scenario.counters) {
    const auto is_absent = [&](const char* field) {
      return words.fields.contains(field) &&
             (is_part_of_absent_plugin(lower_case(words.fields.at(field).text), run.config) ||
              (lower_case(words.fields.at(field).text) == "dma" && !topology.has_port("dma")));
    };
    if (!is_absent("port") && !is_absent("source")) sample.counters.push_back(counter_from(words, topology));
  }
  if (sample.counters.empty() && !scenario.counters.empty()) sample.cycles = 0;  // Rather than the default counters.
  if (let_twin_stand_in(run.config.soc.llc)) {
    experiment.notices.emplace_back("the LLC's RTL has only the default llc.* settings, so its C++ twin is simulated");
  }
  if (!has_rtl && !layers.settings().contains(std::string(kFidelityKey))) {
    experiment.notices.emplace_back("this build has no RTL, so the fidelity is fast; to add it, " + how_to_add_rtl());
  }
  return run;
}

// A key that runs set for themselves is what tells them apart, so one value for all may not be what was meant.
void notice_levelled_runs(const Setting& setting, Experiment& experiment) {
  if (experiment.runs.size() < 2) return;
  std::vector<std::string> names;
  for (const RunSpec& spec : experiment.scenario.runs) {
    const auto same_key = [&setting](const Setting& own) { return own.key == setting.key; };
    if (std::any_of(spec.overrides.begin(), spec.overrides.end(), same_key)) names.push_back(spec.name);
  }
  if (names.empty()) return;
  const std::string& key = setting.key->name;
  experiment.notices.push_back(fmt::format(
      "--set {0} applies to every run, and replaces the own value of {1}; --set runs.NAME.{0} changes one{2}", key,
      name_list(names), key == kFirmwareKey ? ", and --pe only those that have firmware" : ""));
}

// A scenario that mixes forms does so on purpose.
void notice_replaced_forms(const Setting& option, Experiment& experiment) {
  std::set<std::string> keys;
  const auto collect = [&](const std::vector<Setting>& settings, bool is_base) {
    for (const Setting& own : settings) {
      const bool only_a_default = is_base && own.key == option.key;
      if (chooses_fidelity(*own.key) && own.value != option.value && !only_a_default) keys.insert(own.key->name);
    }
  };
  collect(experiment.scenario.base, true);
  for (const RunSpec& spec : experiment.scenario.runs) {
    if (experiment.find_run(spec.name) != nullptr) collect(spec.overrides, false);
  }
  if (keys.empty()) return;
  experiment.notices.push_back(fmt::format("{} replaces the scenario's {}; --set wins over it", option.origin.option,
                                           name_list({keys.begin(), keys.end()})));
}

}  // namespace

std::string_view Experiment::fidelity() const {
  const std::string_view first = fidelity_of(runs.front().config);
  const auto differs = [first](const ResolvedRun& run) { return fidelity_of(run.config) != first; };
  return std::ranges::any_of(runs, differs) ? kMixedFidelity : first;
}

const ResolvedRun* Experiment::find_run(std::string_view name) const {
  const auto found =
      std::find_if(runs.begin(), runs.end(), [name](const ResolvedRun& run) { return run.name == name; });
  return found == runs.end() ? nullptr : &*found;
}

Experiment resolve(Scenario scenario, const Overrides& overrides) {
  if (overrides.changes_experiment()) {
    for (Variation& variation : scenario.variations) variation.published_percent.reset();
  }
  Experiment experiment{std::move(scenario)};
  const Scenario& written = experiment.scenario;
  const std::vector<std::string>& selected = overrides.selected_runs;
  for (const std::string& name : selected) written.require_run(name, {.option = "--run " + name});
  const CommandLine command_line(written, overrides);

  Layers base(overrides.has_rtl);
  base.add(written.base);
  command_line.apply("", base);
  experiment.base = base.config(written);
  let_twin_stand_in(experiment.base.soc.llc);

  for (const RunSpec& spec : written.runs) {
    if (selected.empty() || spec.name == written.baseline ||
        std::find(selected.begin(), selected.end(), spec.name) != selected.end()) {
      experiment.runs.push_back(resolve_run(written, spec, command_line, overrides.has_rtl, experiment));
    }
  }

  for (const Setting& setting : command_line.for_every_run()) notice_levelled_runs(setting, experiment);
  if (overrides.fidelity) notice_replaced_forms(*overrides.fidelity, experiment);
  const auto has_firmware = [](const ResolvedRun& run) { return run.config.pe_firmware != kNoFirmware; };
  if (!overrides.firmware.empty() && lower_case(overrides.firmware.front()) != kNoFirmware &&
      std::none_of(experiment.runs.begin(), experiment.runs.end(), has_firmware)) {
    experiment.notices.emplace_back(
        "--pe changes nothing, because no selected run has firmware; --set pe.firmware=FILE gives it to every run");
  }
  if (!experiment.base.pe_sources.empty() && overrides.firmware.empty() &&
      std::ranges::none_of(experiment.runs, &RunConfig::has_firmware, &ResolvedRun::config)) {
    experiment.notices.emplace_back("--pe or pe.firmware must name the first file, or pe.sources are not linked");
  }
  return experiment;
}

}  // namespace vp
