#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace vp {

/// Text in aligned columns under a ruled heading.
class Table {
 public:
  enum class Align { kLeft, kRight };
  struct Column {
    std::string heading;
    Align align = Align::kRight;
    /// A second line of heading, such as the unit.
    std::string unit{};
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Cells that are left out at the end stay blank.
  void add_row(std::vector<std::string> cells);
  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<std::vector<std::string>>& rows() const { return rows_; }

  /// Empty if there are no rows. To fit `width`, it cuts left-aligned columns short, but never a number.
  std::string render(std::size_t width) const;

 private:
  std::vector<std::size_t> column_widths(std::size_t width) const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace vp
