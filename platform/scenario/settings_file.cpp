#include "platform/scenario/settings_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"
#include "platform/instruments/plugins/load.h"

namespace vp {
namespace {

// The offset of the last character of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool multi_line = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (multi_line ? triple.size() : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (!multi_line && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (multi_line && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return text.size();
}

Origin origin_of_offset(const std::shared_ptr<const SourceFile>& file, std::size_t offset) {
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  return {.file = file,
          .line = 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
          .column = 1 + character_count(before.substr(before.rfind('\n') + 1))};
}

// toml++ puts no limit on dotted keys, and overflows the stack on a long one. This follows the punctuation outside
// strings and comments; whether it is valid is for the parser to say.
void check_nesting(const std::shared_ptr<const SourceFile>& file) {
  constexpr std::size_t kMaxNesting = 256;
  struct State {
    std::size_t depth;
    bool in_key;
  } now{0, true};
  std::vector<State> item_starts = {now};  // In the last header's table, and then in each bracket that is open.
  const std::string_view text = file->text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char mark = text[at];
    const bool in_brackets = item_starts.size() > 1;
    if (mark == '"' || mark == '\'') {
      at = end_of_string(text, at);
    } else if (mark == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (mark == '.' && now.in_key) {
      ++now.depth;
    } else if (mark == '=') {
      now.in_key = false;
    } else if (mark == '[' && now.in_key && !in_brackets) {
      now = {1, true};  // A table's header.
    } else if (mark == '[' || mark == '{') {
      now = item_starts.emplace_back(State{now.depth + 1, mark == '{'});
    } else if (mark == ']' && !in_brackets) {
      item_starts.front().depth = now.depth;
    } else if ((mark == ']' || mark == '}') && in_brackets) {
      now = {item_starts.back().depth - 1, false};
      item_starts.pop_back();
    } else if (mark == (in_brackets ? ',' : '\n')) {
      now = item_starts.back();
    }
    if (now.depth > kMaxNesting) {
      origin_of_offset(file, at).fail(fmt::format("nesting is deeper than the limit of {} levels", kMaxNesting),
                                      "look for brackets that are never closed; no key needs more than four levels");
    }
  }
}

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
  return std::ranges::count(names, name) != 0;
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

SettingsFile::SettingsFile(const std::filesystem::path& path, std::vector<std::string> own_names)
    : file_(std::make_shared<SourceFile>(SourceFile{path.string(), read_text_file(path)})),
      own_names_(std::move(own_names)) {}

toml::table SettingsFile::parse() const {
  check_nesting(file_);
  try {
    return toml::parse(file_->text);
  } catch (const toml::parse_error& error) {
    const std::string cause(error.description());
    const Origin origin = at(error);
    origin.fail("invalid TOML: " + cause, syntax_hint(cause, origin.line_text()));
  }
}

std::string SettingsFile::text(const toml::node& node, std::string_view name) const {
  if (!node.is_string()) at(node).fail(fmt::format("{} cannot be {}", name, describe(node)), "use a string in quotes");
  return node.as_string()->get();
}

std::vector<std::string> SettingsFile::texts(const toml::table& table, std::string_view name) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) return {};
  if (!node->is_array()) return {text(*node, name)};
  std::vector<std::string> items;
  for (const toml::node& item : *node->as_array()) items.push_back(text(item, name));
  return items;
}

std::optional<double> SettingsFile::number(const toml::table& table, std::string_view name) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) return std::nullopt;
  if (const auto* integer = node->as_integer()) return static_cast<double>(integer->get());
  if (const auto* real = node->as_floating_point(); real != nullptr && std::isfinite(real->get())) return real->get();
  at(*node).fail(fmt::format("{} cannot be {}", name, describe(*node)), "use a finite number, without quotes");
}

const toml::node& SettingsFile::required(const toml::table& table, std::string_view name,
                                         std::string_view example) const {
  const toml::node* node = table.get(name);
  if (node == nullptr) {
    at(table).fail(fmt::format("'{}' is missing", name), fmt::format("add a line such as {} = \"{}\"", name, example));
  }
  return *node;
}

std::vector<const toml::table*> SettingsFile::tables(const toml::table& root, std::string_view name,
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

void SettingsFile::check_fields(const toml::table& table, std::string_view what,
                                const std::vector<std::string>& fields) const {
  for (const Entry& entry : in_file_order(table)) {
    if (contains(fields, entry.key->str())) continue;
    at(*entry.key)
        .fail(fmt::format("unknown key {} in {}", in_quotes(entry.key->str()), what),
              did_you_mean(entry.key->str(), fields), {"its keys are " + name_list(fields)});
  }
}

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
