#include "platform/report/field.h"

#include <fmt/format.h>

#include <cmath>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/sim/stats.h"

namespace vp {

Field Field::parse(std::string_view text, const std::string& file) {
  constexpr int kDeepestNesting = 256;
  const auto fail = [&file](const std::string& cause, const char* hint = kWriteAgain) {
    throw InputError(cause, {.where = file, .hint = hint});
  };
  Field root;
  root.file_ = file;
  try {
    root.value_ = std::make_shared<Json>(Json::parse(text, [&](int depth, Json::parse_event_t, const Json&) {
      if (depth > kDeepestNesting) fail(fmt::format("the file nests more than {} levels deep", kDeepestNesting));
      return true;
    }));
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();  // It begins with the library's own code, in brackets.
    fail("the file is not valid JSON: " + printable(reason.substr(reason.find(' ') + 1), 200));
  }
  if (!root.value_->is_object() || !root["format"]) fail("the file has no 'format', so it is not one that vp wrote");
  if (root["format"].number() != kResultsFormat) {
    fail(fmt::format("the file has format {}, and this vp reads format {}", root["format"].spelling(), kResultsFormat),
         "use the version of vp that wrote it");
  }
  return root;
}

Field Field::child(const Json* value, const std::string& step) const {
  Field field;
  if (value != nullptr && !value->is_null()) field.value_ = {value_, value};
  field.file_ = file_;
  field.path_ = path_ + step;
  return field;
}

Field Field::operator[](const std::string& key) const {
  if (value_ && !value_->is_object()) refuse("is not an object");
  Field field = child(value_ && value_->contains(key) ? &value_->at(key) : nullptr, path_.empty() ? key : '.' + key);
  field.key_ = key;
  return field;
}

Field Field::at(std::size_t index) const {
  if (value_ && !value_->is_array()) refuse("is not a list");
  return child(value_ && index < value_->size() ? &value_->at(index) : nullptr, fmt::format("[{}]", index));
}

std::vector<Field> Field::items() const {
  if (value_ && !value_->is_array()) refuse("is not a list");
  std::vector<Field> fields;
  for (std::size_t index = 0; value_ && index < value_->size(); ++index) fields.push_back(at(index));
  return fields;
}

std::vector<Field> Field::members() const {
  if (!value_) return {};
  if (!value_->is_object()) refuse("is not an object");
  std::vector<Field> fields;
  for (const auto& member : value_->items()) fields.push_back((*this)[member.key()]);
  return fields;
}

std::optional<double> Field::number() const {
  if (!value_) return std::nullopt;
  if (!value_->is_number()) refuse("is not a number");
  return value_->get<double>();
}

double Field::whole_number(double least) const {
  const std::optional<double> value = number();
  if (!value) refuse("is missing");
  if (*value < least || *value > 0x1p64 || *value != std::trunc(*value)) refuse("cannot be " + spelling());
  return *value;
}

std::vector<double> Field::numbers() const {
  if (!value_) return {};
  const auto is_number = [](const Json& item) { return item.is_number(); };
  if (!value_->is_array() || !std::all_of(value_->begin(), value_->end(), is_number)) {
    refuse("is not a list of numbers");
  }
  return value_->get<std::vector<double>>();
}

std::map<std::string, double> Field::numbers_below() const { return numbers_in(value_ ? *value_ : Json()); }

std::string Field::text() const {
  if (!value_) return {};
  if (!value_->is_string()) refuse("is not a string");
  return value_->get<std::string>();
}

std::set<std::string> Field::words() const {
  std::set<std::string> all;
  for (const Field& item : items()) all.insert(item.text());
  return all;
}

std::string Field::spelling() const {
  if (!value_ || value_->is_string()) return text();
  if (value_->is_number_float()) return fmt::to_string(value_->get<double>());
  if (!value_->is_array()) return value_->dump();
  std::string list;
  for (const Field& item : items()) list += (list.empty() ? "" : ", ") + item.spelling();
  return '[' + list + ']';
}

void Field::refuse(const std::string& complaint) const {
  throw InputError(fmt::format("{} {}", in_quotes(path_), complaint), {.where = file_, .hint = kWriteAgain});
}

}  // namespace vp
