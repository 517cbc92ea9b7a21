#include "platform/scenario/toml_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"
#include "platform/scenario/nesting.h"

namespace vp {
namespace {

const char* syntax_hint(std::string_view cause, std::string_view line) {
  const auto has = [](std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; };
  if (has(cause, "utf-8")) return "save the file as UTF-8";
  if (has(cause, "escape sequence")) return "write paths with / between folders";
  // Text copied from a web page or a word processor.
  if (has(line, "\u00A0")) return "the line has a no-break space: replace it with a plain one";
  if (has(line, "\u201C") || has(line, "\u2018")) return "replace the curly quotes with straight ones";
  if (line.starts_with("```")) return "remove the Markdown fence";
  return "write key = value, each key once, with strings in quotes and numbers as in 1_000 or 0.5";
}

}  // namespace

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// toml++ keeps a table sorted by name.
std::vector<Entry> in_file_order(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table) entries.push_back({&key, &node});
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.key->source().begin < b.key->source().begin; });
  return entries;
}

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) return std::nullopt;
  if (!node.as_array()->empty() && node.as_array()->is_homogeneous(toml::node_type::string)) {
    Texts texts;
    for (const toml::node& item : *node.as_array()) texts.push_back(item.as_string()->get());
    return texts;
  }
  Ways ways;
  for (const toml::node& item : *node.as_array()) {
    const std::optional<unsigned> way = item.is_integer() ? item.value<unsigned>() : std::nullopt;
    if (!way) return std::nullopt;
    ways.push_back(*way);
  }
  return ways;
}

std::string describe(const toml::node& node) {
  constexpr std::size_t kLongestShown = 60;
  if (const std::optional<Value> value = value_of(node)) return printable(to_toml(*value), kLongestShown);
  if (node.is_array()) return "this list";
  return node.is_table() ? "a table" : "a date or a time";
}

TomlFile::TomlFile(const std::filesystem::path& path)
    : file_(std::make_shared<SourceFile>(SourceFile{path.string(), read_text_file(path)})) {}

toml::table TomlFile::parse() const {
  check_nesting(file_);
  try {
    return toml::parse(file_->text);
  } catch (const toml::parse_error& error) {
    const std::string cause(error.description());
    const Origin origin = at(error);
    origin.fail("invalid TOML: " + cause, syntax_hint(cause, origin.line_text()));
  }
}

std::string TomlFile::text(const toml::node& node, std::string_view name) const {
  if (!node.is_string()) at(node).fail(fmt::format("{} cannot be {}", name, describe(node)), "use a string in quotes");
  return node.as_string()->get();
}

std::vector<std::string> TomlFile::texts(const toml::table& table, std::string_view name) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) return {};
  if (!node->is_array()) return {text(*node, name)};
  std::vector<std::string> items;
  for (const toml::node& item : *node->as_array()) items.push_back(text(item, name));
  return items;
}

std::optional<double> TomlFile::number(const toml::table& table, std::string_view name) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) return std::nullopt;
  if (const auto* integer = node->as_integer()) return static_cast<double>(integer->get());
  if (const auto* real = node->as_floating_point(); real != nullptr && std::isfinite(real->get())) return real->get();
  at(*node).fail(fmt::format("{} cannot be {}", name, describe(*node)), "use a finite number, without quotes");
}

const toml::node& TomlFile::required(const toml::table& table, std::string_view name, std::string_view example) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) {
    at(table).fail(fmt::format("'{}' is missing", name), fmt::format("add a line such as {} = \"{}\"", name, example));
  }
  return *node;
}

std::vector<const toml::table*> TomlFile::tables(const toml::table& root, std::string_view name,
                                                 const std::vector<std::string>& fields) const {
  std::vector<const toml::table*> found;
  const toml::node* node = root.get(name);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) return found;
  if (!node->is_array_of_tables()) {
    at(*node).fail(fmt::format("'{}' must be a list of tables", name),
                   fmt::format("begin each with [[{}]], in double brackets", name));
  }
  for (const toml::node& item : *node->as_array()) {
    found.push_back(item.as_table());
    check_fields(*item.as_table(), fmt::format("[[{}]]", name), fields);
  }
  return found;
}

void TomlFile::check_fields(const toml::table& table, std::string_view what,
                            const std::vector<std::string>& fields) const {
  for (const Entry& entry : in_file_order(table)) {
    if (contains(fields, entry.key->str())) continue;
    at(*entry.key)
        .fail(fmt::format("unknown key {} in {}", in_quotes(entry.key->str()), what),
              did_you_mean(entry.key->str(), fields), {"its keys are " + name_list(fields)});
  }
}

}  // namespace vp
