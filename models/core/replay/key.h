#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "models/bus/cycle.h"

namespace vp::replay {

/// Turns a control state into bytes, or back. Each unit lists its fields once, in `describe(auto& key)`, for both ways.
/// States that behave alike should give the same bytes, and states that do not must not.
template <bool Restores>
class Key {
 public:
  static constexpr bool kRestores = Restores;
  using Cursor = std::conditional_t<Restores, const char*, char*>;

  explicit Key(Cursor bytes) : cursor_(bytes) {}
  Cursor cursor() const { return cursor_; }

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

  /// For fields that are written before they are read again, unless `live`. A restore poisons those.
  template <typename... Fields>
  void when(bool live, Fields&... fields) {
    if (live) return (*this)(fields...);
    if constexpr (Restores) (poison(fields), ...);
  }

  /// Keeps `code` in place of the field, which `decode` makes from it.
  template <typename Field, typename Code, typename Decode>
  void coded(Field& field, Code code, const Decode& decode) {
    transfer(code);
    if constexpr (Restores) field = decode(code);
  }

  /// A count that is at most 255 beyond `base`.
  template <typename Count>
  void offset(Count& count, Count base) {
    coded(count, static_cast<std::uint8_t>(count - base), [base](std::uint8_t by) { return base + by; });
  }

  /// The first cycle in which something holds: kNever, or less than 255 cycles away. All of the past is alike.
  void deadline(Cycle& cycle, Cycle now) {
    constexpr std::uint8_t kNone = 0xFF;
    coded(cycle, cycle == kNever ? kNone : static_cast<std::uint8_t>(std::max(cycle, now) - now),
          [now](std::uint8_t wait) { return wait == kNone ? kNever : now + wait; });
  }

  /// One byte if the field is as guessed.
  template <typename Field>
  void usually(Field& field, Field guess) {
    bool as_guessed = field == guess;
    transfer(as_guessed);
    if (!as_guessed) return transfer(field);
    if constexpr (Restores) field = guess;
  }

 private:
  template <typename Field>
  void transfer(Field& field) {
    static_assert(std::has_unique_object_representations_v<Field> && !std::is_pointer_v<Field>);
    const Cursor at = cursor_;
    cursor_ += sizeof field;
    if constexpr (Restores) {
      std::memcpy(&field, at, sizeof field);
    } else {
      std::memcpy(at, &field, sizeof field);
    }
  }

  template <typename Field>
  static void poison(Field& field) {
    field = static_cast<Field>(0xA5A5'A5A5'A5A5'A5A5);
  }

  Cursor cursor_;
};

using KeyWriter = Key<false>;
using KeyReader = Key<true>;
inline constexpr std::size_t kMostKeyBytes = 4096;

}  // namespace vp::replay
