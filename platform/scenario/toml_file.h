#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/origin.h"
#include "platform/sim/value_spec.h"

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

/// A user's TOML file. What reads a value throws InputError, which points at it.
class TomlFile {
 public:
  explicit TomlFile(const std::filesystem::path& path);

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

 private:
  std::shared_ptr<const SourceFile> file_;
};

}  // namespace vp
