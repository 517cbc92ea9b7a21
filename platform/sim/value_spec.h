#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/input_error.h"

namespace vp {

inline constexpr unsigned kMaxWays = 16;

using Ways = std::vector<unsigned>;
using Texts = std::vector<std::string>;
using Value = std::variant<bool, std::int64_t, double, std::string, Ways, Texts>;

enum class Type {
  kBoolean,
  kInteger,
  kPowerOfTwo,
  kPositiveNumber,
  kWays,
  kProgram,
  kFirmware,
  kImage,
  kRawImage,
  kLibrary,
  kSymbol,
  kChoice,
  kTexts,
  kPaths,
  kComponents,
  kWords,
  kFile,
  kText,
  kCommands
};

/// The values that a key or an option takes.
struct ValueSpec {
  Type type = Type::kInteger;
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::int64_t step = 1;
  std::span<const std::string_view> choices{};

  /// Such as "an integer from 2 to 1,000".
  std::string describe() const;

  /// The names that stand for something built in; empty unless this is a program or firmware.
  std::vector<std::string> built_in_names() const;

  /// `written` in the domain's own type. A built-in name comes back in lower case, and a path relative to the working
  /// folder. Throws InputError, which calls the value `name`.
  Value check(std::string_view name, const Value& written, const Origin& origin) const;

  /// The same for text from the command line.
  Value parse(std::string_view name, std::string_view text, const Origin& origin) const;

  /// Throws the InputError for a value that is outside the domain. `found` describes it.
  [[noreturn]] void refuse(std::string_view name, std::string_view found, const Origin& origin) const;
};

constexpr ValueSpec of_type(Type type) { return {.type = type}; }
constexpr ValueSpec integers(std::int64_t min, std::int64_t max) {
  return {.type = Type::kInteger, .min = min, .max = max};
}
constexpr ValueSpec multiples(std::int64_t step, std::int64_t max) {
  return {.type = Type::kInteger, .min = step, .max = max, .step = step};
}
constexpr ValueSpec powers_of_two(std::int64_t min, std::int64_t max) {
  return {.type = Type::kPowerOfTwo, .min = min, .max = max};
}
/// At compile time, so that the choices are sure to outlive it.
consteval ValueSpec one_of(std::span<const std::string_view> choices) {
  return {.type = Type::kChoice, .choices = choices};
}
constexpr ValueSpec positive_up_to(std::int64_t max) { return {.type = Type::kPositiveNumber, .max = max}; }

inline constexpr ValueSpec kBoolean = of_type(Type::kBoolean);
inline constexpr ValueSpec kAnyWord = integers(0, UINT32_MAX);
inline constexpr ValueSpec kAnyCycles = integers(0, INT64_MAX);

/// As a scenario would spell it.
std::string to_toml(const Value& value);

}  // namespace vp
