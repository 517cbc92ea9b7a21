#include "platform/instruments/tasks/task_keys.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp {
namespace {

/// As in C, so that it can stand in a figure's path.
bool is_task_name(std::string_view name) {
  const auto is_letter = [](char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !name.empty() && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

std::vector<Key> make_task_keys(const std::string& task) {
  constexpr std::int64_t kLongest = 1'000'000'000'000;
  const auto key = [&task](const char* name, ValueSpec domain, auto member) {
    return Key{fmt::format("{}{}.{}", kTaskPrefix, task, name), domain,
               [task, member](RunConfig& config) { return &(config.part<TasksConfig>().tasks[task].*member); }, ""};
  };
  return {key("period", integers(1, kLongest), &TaskConfig::period),
          key("deadline", integers(1, kLongest), &TaskConfig::deadline),
          key("end", of_type(Type::kSymbol), &TaskConfig::end),
          key("function", of_type(Type::kSymbol), &TaskConfig::function),
          key("start", of_type(Type::kSymbol), &TaskConfig::start),
          key("offset", integers(0, kLongest), &TaskConfig::offset),
          key("jobs", integers(1, kLongest), &TaskConfig::jobs),
          key("core", integers(0, VP_MAX_CORES - 1), &TaskConfig::core)};
}

}  // namespace

const std::vector<Key>& keys_of_task(std::string_view name) {
  static const std::vector<Key> none;
  static std::map<std::string, std::vector<Key>> made;
  if (!name.starts_with(kTaskPrefix)) return none;
  name.remove_prefix(kTaskPrefix.size());
  const std::string task(name.substr(0, name.find('.')));
  if (!is_task_name(task)) return none;
  if (!made.contains(task)) made[task] = make_task_keys(task);
  return made.at(task);
}

std::vector<const Key*> task_keys_in(RunConfig& config) {
  std::vector<const Key*> keys;
  RunConfig defaults;
  for (const auto& [name, task] : config.part<TasksConfig>().tasks) {
    for (const Key& key : keys_of_task(std::string(kTaskPrefix) + name)) {
      if (key.get(config) != key.get(defaults)) keys.push_back(&key);
    }
  }
  return keys;
}

}  // namespace vp
