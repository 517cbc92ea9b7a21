#include "platform/experiment/sweep/read_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/text.h"
#include "platform/experiment/sweep/sweep_table.h"

namespace vp::sweep {
namespace {

class AxisReader {
 public:
  /// `earlier_points` is the product of the axes before this one.
  AxisReader(const SettingsFile& file, const toml::table& table, std::size_t earlier_points)
      : file_(file), table_(table), earlier_points_(earlier_points), axis_{.name = {}, .origin = file.at(table)} {}

  Axis read() && {
    read_keys();
    const toml::node* values = table_.get("values");
    const toml::node* cases = table_.get("cases");
    if ((cases != nullptr) == (values != nullptr) || (values != nullptr) == keys_.empty()) {
      axis_.origin.fail("an axis needs either a key and its values, or cases",
                        R"(write key = "regulator.period" and values = [1000, 2000], or cases.NAME = { KEY = VALUE })");
    }
    read_name();
    cases != nullptr ? read_cases(*cases) : read_values(*values);
    if (axis_.choices.empty()) {
      file_.at(cases != nullptr ? *cases : *values).fail("the axis has no values", "give it one, or remove it");
    }
    return std::move(axis_);
  }

 private:
  void read_keys() {
    for (const char* field : {"key", "keys"}) {
      for (const std::string& name : file_.texts(table_, field)) {
        const Origin origin = file_.at(*table_.get(field));
        const Key* key = &require_key(name, origin);
        if (std::ranges::count(keys_, key) != 0) origin.fail(name + " is named twice", "remove one of the two");
        keys_.push_back(key);
      }
    }
    if (keys_.size() == 1) axis_.key = keys_.front();
  }

  void read_name() {
    if (axis_.key != nullptr && !table_.contains("name")) {
      axis_.name = axis_.key->name;
      return;
    }
    const toml::node& name = file_.required(table_, "name", "stressor");
    axis_.name = file_.text(name, "name");
    if (axis_.name.empty() || axis_.name.find_first_of("=,") != std::string::npos) {
      file_.at(name).fail(in_quotes(axis_.name) + " cannot be the name of an axis", "use one without '=' and ','");
    }
    if (is_reserved_column(axis_.name)) {
      file_.at(name).fail(in_quotes(axis_.name) + " is already a column of the table", "give the axis another name");
    }
  }

  void check_count(double count, const toml::node& node) const {
    check_run_count(count * static_cast<double>(earlier_points_), "the axes up to this one", file_.at(node));
  }

  void add(Choice choice, const Origin& origin) {
    if (!labels_.insert(choice.label).second) {
      origin.fail(fmt::format("the axis has the value {} twice", in_quotes(choice.label)), "remove one of the two");
    }
    axis_.choices.push_back(std::move(choice));
  }

  void read_cases(const toml::node& cases) {
    constexpr const char* kHowToWrite = R"(under [axis.cases], write NAME = { core0.program = "disparity" })";
    if (!cases.is_table()) file_.at(cases).fail("'cases' must hold a table for each case", kHowToWrite);
    check_count(static_cast<double>(cases.as_table()->size()), cases);
    for (const auto& [label, node] : in_file_order(*cases.as_table())) {
      Choice choice{std::string(label->str())};
      if (!node->is_table()) {
        file_.at(*node).fail(fmt::format("the case {} must be a table", in_quotes(choice.label)), kHowToWrite);
      }
      for (const Entry& entry : in_file_order(*node->as_table())) file_.read_settings(entry, "a case", choice.settings);
      add(std::move(choice), file_.at(*label));
    }
  }

  void read_values(const toml::node& values) {
    if (values.is_table()) return read_range(*values.as_table());
    if (!values.is_array()) {
      file_.at(values).fail("values cannot be " + describe(values),
                            "write a list such as [10, 25], or a range such as { from = 10, to = 50, step = 5 }");
    }
    check_count(static_cast<double>(values.as_array()->size()), values);
    for (const toml::node& value : *values.as_array()) {
      Choice choice{label_of(value)};
      for (const Key* key : keys_) choice.settings.push_back(file_.setting(*key, value));
      add(std::move(choice), file_.at(value));
    }
  }

  void read_range(const toml::table& range) {
    const Origin origin = file_.at(range);
    file_.check_fields(range, "a range", {"from", "to", "step"});
    const std::optional<double> from = file_.number(range, "from");
    const std::optional<double> to = file_.number(range, "to");
    const double step = file_.number(range, "step").value_or(1);
    if (!from || !to || *from > *to || step <= 0) {
      origin.fail("a range must rise from 'from' to 'to'", "write one such as { from = 10, to = 50, step = 5 }");
    }
    const double count = step_count(*from, *to, step);
    check_count(count, range);
    for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
      const Value value = nth_step(*from, step, index);
      Choice choice{to_toml(value)};
      for (const Key* key : keys_)
        choice.settings.push_back({key, key->domain.check(key->name, value, origin), origin});
      add(std::move(choice), origin);
    }
  }

  const SettingsFile& file_;
  const toml::table& table_;
  std::size_t earlier_points_;
  Axis axis_;
  std::vector<const Key*> keys_;
  std::set<std::string> labels_;
};

}  // namespace

std::string label_of(const toml::node& value) {
  const std::optional<Value> written = value_of(value);
  if (!written) return describe(value);
  return value.is_string() ? std::get<std::string>(*written) : to_toml(*written);
}

std::vector<Axis> read_axes(const SettingsFile& file, const toml::table& root) {
  std::vector<Axis> axes;
  std::set<std::string> names;
  std::map<const Key*, std::string> owners;
  std::size_t points = 1;
  for (const toml::table* table : file.tables(root, "axis", {"name", "key", "keys", "values", "cases"})) {
    const Axis& axis = axes.emplace_back(AxisReader(file, *table, points).read());
    points *= axis.choices.size();
    if (!names.insert(axis.name).second) {
      axis.origin.fail("two axes are called " + in_quotes(axis.name), "remove one, or rename it");
    }
    for (const Choice& choice : axis.choices) {
      for (const Setting& setting : choice.settings) {
        const std::string& owner = owners.try_emplace(setting.key, axis.name).first->second;
        if (owner == axis.name) continue;
        setting.origin.fail(
            fmt::format("the axes {} and {} both set {}", in_quotes(owner), in_quotes(axis.name), setting.key->name),
            "leave each key to one axis");
      }
    }
  }
  return axes;
}

}  // namespace vp::sweep
