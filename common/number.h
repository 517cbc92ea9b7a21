#pragma once

#include <cstdint>
#include <string_view>

namespace vp {

/// A number as people and programs write it, in any locale.
struct Number {
  enum class Kind { kValid, kNotANumber, kNegative, kTooLarge };

  Kind kind = Kind::kNotANumber;
  std::uint64_t whole = 0;
  /// Above 0 whenever the number is not whole.
  double fraction = 0;
  /// The locale's decimal mark, '.' or ',', if the text gives it away, as "1,5" and "1.234.567" do; otherwise 0.
  char decimal_mark = 0;
  /// The one mark in text such as "1.234", which may stand for decimals or for thousands; otherwise 0.
  char doubtful_mark = 0;
  /// In scientific notation with too few digits to reach the units.
  bool shortened = false;
};

/// A doubtful mark stands for decimals if it is `decimal_mark`, and otherwise for thousands.
Number parse_number(std::string_view text, char decimal_mark = 0);

/// Gathers which decimal mark a file uses.
class DecimalMarkClues {
 public:
  void add(std::string_view number);
  /// 0 if there was no clue, or if they disagree.
  char mark() const { return point_ == comma_ ? '\0' : point_ ? '.' : ','; }

 private:
  bool point_ = false;
  bool comma_ = false;
};

}  // namespace vp
