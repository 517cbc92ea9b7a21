#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"

namespace vp {

/// Of results.json and baseline.json.
inline constexpr int kResultsFormat = 1;

inline constexpr const char* kWriteAgain = "restore the file, or run vp again to write it anew";

/// A place in a JSON file of results. Anything may be absent or null, and so is all below it. A value of the wrong type
/// throws an InputError that names the file and the place.
class Field {
 public:
  /// Absent.
  Field() = default;
  /// Throws InputError unless `text` is an object with a `format` that this version reads.
  static Field parse(std::string_view text, const std::string& file);

  explicit operator bool() const { return value_ != nullptr; }
  Field operator[](const std::string& key) const;
  Field at(std::size_t index) const;
  /// Of an array, and of an object.
  std::vector<Field> items() const;
  std::vector<Field> members() const;
  /// Its name in the object that holds it.
  const std::string& key() const { return key_; }

  bool is_number() const { return value_ && value_->is_number(); }
  std::optional<double> number() const;
  /// Must be present, whole, and at least `least`.
  double whole_number(double least) const;
  std::vector<double> numbers() const;
  /// Each number below it, by its path from here.
  std::map<std::string, double> numbers_below() const;
  /// Empty if it is absent.
  std::string text() const;
  /// Of a list of strings.
  std::set<std::string> words() const;
  /// Whatever it is, for display: a string without its quotes, and else as in JSON.
  std::string spelling() const;

  [[noreturn]] void refuse(const std::string& complaint) const;

 private:
  Field child(const Json* value, const std::string& step) const;

  /// Shares the ownership of the whole document.
  std::shared_ptr<const Json> value_;
  std::string file_;
  std::string path_;
  std::string key_;
};

}  // namespace vp
