#include "analysis/trace/cells.h"

#include <array>

#include <algorithm>
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {

bool means_unmeasured(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kWords = {"na",   "n/a",           "#n/a",           "nan", "<na>", "null",
                                                      "none", "<not counted>", "<not supported>"};
  return cell.empty() || is_one_of(lower_case(cell), kWords);
}

bool holds_units(const std::vector<std::string_view>& cells) {
  return std::none_of(cells.begin(), cells.end(), [](std::string_view cell) {
    return std::any_of(cell.begin(), cell.end(), is_digit) || (!cell.empty() && means_unmeasured(cell));
  });
}

}  // namespace vp::cone
