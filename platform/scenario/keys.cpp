#include "platform/scenario/keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/data_dir.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/instruments/plugins/load.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/scenario/core_count.h"

namespace vp {
namespace {

const Key* parameter_key(std::string_view key_name) {
  static std::map<std::string, Key> made;
  const std::string name(key_name.substr(kParameterPrefix.size()));
  if (name.empty() || name.find('.') != std::string::npos) return nullptr;
  const Key key = {std::string(key_name), {Type::kWords}, [name](RunConfig& c) { return &c.parameters[name]; }, ""};
  return &made.try_emplace(name, key).first->second;
}

std::vector<std::string> keys_in_group(std::string_view group) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.name.starts_with(std::string(group) + '.')) names.push_back(key.name);
  }
  for (const Key& key : keys_of_task(group)) names.push_back(key.name);
  return names;
}

}  // namespace

const Key* find_key(std::string_view name) {
  for (const Key& key : keys_of_task(name)) {
    if (key.name == name) return &key;
  }
  return name.starts_with(kParameterPrefix) ? parameter_key(name) : registry().find_key(name);
}

const Key& require_key(std::string_view name, const Origin& origin, const std::vector<std::string>& other_names) {
  if (const Key* key = find_key(name)) return *key;

  std::vector<std::string> names = other_names;
  for (const Key& key : all_keys()) names.push_back(key.name);
  for (const Key& key : keys_of_task(name)) names.push_back(key.name);
  std::string hint = did_you_mean(name, names);
  // TOML puts a key into the table above it, which is easily overlooked.
  const std::size_t dot = name.find('.');
  const bool has_own_name = name.starts_with("plugins.") || name.starts_with(kTaskPrefix);
  const std::string_view group = name.substr(0, has_own_name ? name.find('.', dot + 1) : dot);
  const std::string_view rest = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  if (origin.file && std::find(names.begin(), names.end(), rest) != names.end()) {
    hint = fmt::format("if you mean '{}', move it above the first [table] header", rest);
  }
  if (name.starts_with(kTaskPrefix) && name == group)
    origin.fail("unknown key " + in_quotes(name), "a task's keys go under its name, as in tasks.control.period");
  const std::vector<std::string> siblings = keys_in_group(group);
  if (group.starts_with("plugins.") && siblings.empty())
    hint = fmt::format("a plug-in has keys once {}.library is set", group);
  if (group.starts_with(kTaskPrefix) && siblings.empty()) hint = "name a task as you would a variable in C";
  origin.fail("unknown key " + in_quotes(name), hint,
              {siblings.empty() ? manual_page("keys.md") + " lists the keys"
                                : fmt::format("the keys of {} are {}", group, name_list(siblings))});
}

bool is_key_group(std::string_view name) {
  const std::string prefix = std::string(name) + '.';
  return prefix == kParameterPrefix || prefix == kTaskPrefix || !keys_in_group(name).empty();
}

std::vector<std::pair<std::string, Value>> key_values(RunConfig config) {
  std::vector<std::pair<std::string, Value>> values;
  for (const Key& key : all_keys()) {
    if (is_key_of_absent_plugin(key.name, config) || is_key_of_absent_core(key.name, config)) continue;
    values.emplace_back(key.name, key.get(config));
  }
  for (const Key* key : task_keys_in(config)) values.emplace_back(key->name, key->get(config));
  for (const auto& [name, words] : config.parameters) values.emplace_back(std::string(kParameterPrefix) + name, words);
  return values;
}

}  // namespace vp
