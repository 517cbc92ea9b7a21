#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/scenario/scenario.h"
#include "platform/scenario/toml_file.h"

namespace vp {

/// A TOML file that sets keys: a scenario or a sweep.
class SettingsFile : public TomlFile {
 public:
  /// `own_names` are the entries at the top of the file that are not keys.
  SettingsFile(const std::filesystem::path& path, std::vector<std::string> own_names)
      : TomlFile(path), own_names_(std::move(own_names)) {}

  bool is_own(const Entry& entry) const { return contains(own_names_, entry.key->str()); }
  /// `kind` is such as "scenario".
  void check_format(const toml::table& root, std::string_view kind) const;

  /// First of all, since they bring keys and workloads.
  void load_plugins(const toml::table& table, const std::string& prefix = {}) const;

  /// Adds a key, or all that are in its table. `owner` is such as "a run", or empty at the top of the file.
  void read_settings(const Entry& entry, std::string_view owner, std::vector<Setting>& settings,
                     const std::string& prefix = {}) const;
  Setting setting(const Key& key, const toml::node& value) const;

 private:
  std::vector<std::string> own_names_;
};

}  // namespace vp
