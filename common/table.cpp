#include "common/table.h"

#include <algorithm>
#include <numeric>

#include "common/text.h"

namespace vp {
namespace {

constexpr std::size_t kGap = 2;
constexpr std::size_t kNarrowestCut = 12;

}  // namespace

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::vector<std::size_t> Table::column_widths(std::size_t width) const {
  std::vector<std::size_t> widths;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::size_t widest = std::max(columns_[i].heading.size(), columns_[i].unit.size());
    for (const std::vector<std::string>& row : rows_) widest = std::max(widest, character_count(row[i]));
    widths.push_back(std::min(widest, width));
  }
  const auto cuttable = [&](std::size_t i) { return columns_[i].align == Align::kLeft ? widths[i] : 0; };
  while (std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1)) > width) {
    std::size_t longest = 0;
    for (std::size_t i = 1; i < widths.size(); ++i) {
      if (cuttable(i) > cuttable(longest)) longest = i;
    }
    if (cuttable(longest) <= kNarrowestCut) break;
    --widths[longest];
  }
  return widths;
}

std::string Table::render(std::size_t width) const {
  if (rows_.empty()) return {};
  const std::vector<std::size_t> widths = column_widths(width);
  std::string text;
  const auto add_line = [&](const auto& cell_at) {
    std::string line;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string cell = printable(cell_at(i), widths[i]);
      const std::string padding(widths[i] - character_count(cell), ' ');
      line += columns_[i].align == Align::kLeft ? cell + padding : padding + cell;
      line.append(kGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) text += line + '\n';
  };
  add_line([this](std::size_t i) { return columns_[i].heading; });
  add_line([this](std::size_t i) { return columns_[i].unit; });
  add_line([&widths](std::size_t i) { return std::string(widths[i], '-'); });
  for (const std::vector<std::string>& row : rows_) add_line([&row](std::size_t i) { return row[i]; });
  return text;
}

}  // namespace vp
