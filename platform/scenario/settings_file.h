#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/scenario/scenario.h"

namespace vp {

struct Entry {
  const toml::key* key;
  const toml::node* node;
};

std::vector<Entry> in_file_order(const toml::table& table);
/// None for what no key takes, such as a table.
std::optional<Value> value_of(const toml::node& node);
/// For messages.
std::string describe(const toml::node& node);
bool contains(const std::vector<std::string>& names, std::string_view name);

/// A TOML file that sets keys: a scenario or a sweep. What reads a value throws InputError, which points at it.
class SettingsFile {
 public:
  /// `own_names` are the entries at the top of the file that are not keys.
  SettingsFile(const std::filesystem::path& path, std::vector<std::string> own_names);

  const std::shared_ptr<const SourceFile>& file() const { return file_; }
  toml::table parse() const;

  template <typename Located>
  Origin at(const Located& located) const {
    const toml::source_region& region = located.source();
    const bool one_line = region.end.line == region.begin.line && region.end.column > region.begin.column;
    return {.file = file_,
            .line = region.begin.line,
            .column = region.begin.column,
            .length = one_line ? region.end.column - region.begin.column : 1};
  }

  std::string text(const toml::node& node, std::string_view name) const;
  /// A list of strings, or one string; empty if the table has no such entry.
  std::vector<std::string> texts(const toml::table& table, std::string_view name) const;
  std::optional<double> number(const toml::table& table, std::string_view name) const;
  const toml::node& required(const toml::table& table, std::string_view name, std::string_view example) const;
  /// The tables of [[name]], which may hold only `fields`.
  std::vector<const toml::table*> tables(const toml::table& root, std::string_view name,
                                         const std::vector<std::string>& fields) const;
  void check_fields(const toml::table& table, std::string_view what, const std::vector<std::string>& fields) const;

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
  std::shared_ptr<const SourceFile> file_;
  std::vector<std::string> own_names_;
};

}  // namespace vp
