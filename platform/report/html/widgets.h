#pragma once

#include <string>
#include <vector>

#include "platform/report/html/html.h"

// The parts of a page. Each is empty if it has nothing to show, so that what lacks data drops out.

namespace vp::html {

enum class Tone { kPlain, kGood, kDoubtful, kBad };

/// A word such as "passed". The tone adds a sign as well as a colour.
Html badge(const Html& word, Tone tone);
/// A box that asks for attention.
Html callout(const Html& heading, const Html& detail, Tone tone);
/// A headline figure. Put several into row().
Html card(const Html& label, const Html& figure, const Html& remark, Tone tone = Tone::kPlain);
Html row(const Html& cards);
/// Charts, two abreast where there is room.
Html grid(const Html& charts);
/// Small print that says how to read what is beside it.
Html note(const Html& text);
Html code(const Html& text);
Html preformatted(const Html& text);
Html titled(const Html& heading, const Html& content);
/// A click on the heading opens or closes it.
Html folded(const Html& heading, const Html& content, bool open = false);

/// A picture with the markup of an <svg>, which scrolls if it is large.
Html diagram(const Html& svg);

/// Signs in a narrow grid, with its columns' names upright.
struct Matrix {
  struct Cell {
    Tone tone = Tone::kPlain;
    /// Shown on hover.
    std::string title;
  };
  struct Row {
    Html name;
    std::string figure;
    std::vector<Cell> cells;
  };

  std::string name_heading;
  std::string figure_heading;
  std::vector<std::string> columns;
  std::vector<Row> rows;

  Html render() const;
};

struct Tab {
  std::string name;
  Html content;
};
/// A click also selects the tabs of the same name elsewhere on the page.
Html tabs(std::vector<Tab> tabs, std::string_view selected);

class Table {
 public:
  struct Column {
    std::string heading;
    /// A second line of heading.
    std::string unit{};
    /// Or else it holds numbers, which are aligned on the right.
    bool is_text = false;
  };
  static Column text(std::string heading) { return {.heading = std::move(heading), .is_text = true}; }

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Cells that are left out at the end are empty.
  void add_row(std::vector<Html> cells);
  /// Without the columns whose cells are all empty.
  Html render() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Html>> rows_;
};

}  // namespace vp::html
