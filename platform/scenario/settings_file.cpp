#include "platform/scenario/settings_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "platform/instruments/plugins/load.h"

namespace vp {

void SettingsFile::check_format(const toml::table& root, std::string_view kind) const {
  constexpr std::int64_t kFormat = 1;
  const toml::node* format = root.get("format");
  if (format == nullptr) {
    Origin{.file = file(), .line = 1}.fail(fmt::format("the {} does not state its format", kind),
                                           fmt::format("begin the file with: format = {}", kFormat));
  }
  if (format->value_exact<std::int64_t>() != kFormat) {
    at(*format).fail("this version cannot read format " + describe(*format), fmt::format("write format = {}", kFormat));
  }
}

void SettingsFile::load_plugins(const toml::table& table, const std::string& prefix) const {
  for (const auto& [key, node] : in_file_order(table)) {
    const std::string name = prefix + std::string(key->str());
    if (node->is_table()) load_plugins(*node->as_table(), name + '.');
    if (const auto plugin = plugin_of_library_key(name))
      load_plugin(*plugin, std::get<std::string>(kLibrary.check(name, text(*node, name), at(*node))), at(*node));
  }
}

void SettingsFile::read_settings(const Entry& entry, std::string_view owner, std::vector<Setting>& settings,
                                 const std::string& prefix) const {
  const std::string name = prefix + std::string(entry.key->str());
  const toml::table* table = entry.node->as_table();
  if (table != nullptr && find_key(name) == nullptr && (!table->empty() || is_key_group(name))) {
    for (const Entry& inner : in_file_order(*table)) read_settings(inner, owner, settings, name + '.');
    return;
  }
  if (!owner.empty() && contains(own_names_, name)) {
    at(*entry.key).fail(fmt::format("{} cannot set '{}'", owner, name), "move it above the first [table] header");
  }
  const Key& key = require_key(name, at(*entry.key), owner.empty() ? own_names_ : std::vector<std::string>{});
  if (std::ranges::count(settings, &key, &Setting::key) != 0) {
    at(*entry.key).fail(name + " is set twice", "remove one of the two");
  }
  settings.push_back(setting(key, *entry.node));
}

Setting SettingsFile::setting(const Key& key, const toml::node& value) const {
  const Origin origin = at(value);
  const std::optional<Value> written = value_of(value);
  if (!written) key.domain.refuse(key.name, describe(value), origin);
  return {&key, key.domain.check(key.name, *written, origin), origin};
}

}  // namespace vp
