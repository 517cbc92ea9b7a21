#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/table.h"

namespace vp::html {

/// A piece of a page. A string that becomes one is escaped, so text stays text unless it is declared to be markup.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  /// Never for anything that a user wrote.
  static Html from_markup(std::string markup);

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

 private:
  std::string markup_;
};

using Attributes = std::initializer_list<std::pair<const char*, std::string_view>>;

Html element(const char* tag, const Html& content, Attributes attributes = {});
/// An element with this class, or nothing if there is no content.
Html wrap(const char* tag, const char* style, const Html& content);

/// With U+FFFD in place of bytes that are not UTF-8.
std::string as_utf8(std::string_view bytes);

/// A document that needs no other file and no network.
class Page {
 public:
  Page(std::string title, Html introduction) : title_(std::move(title)), introduction_(std::move(introduction)) {}

  /// With a link at the top of the page. One without content is left out.
  void add_section(const std::string& heading, const Html& content);

  /// Throws InputError if the style sheet or a script cannot be read.
  std::string render() const;

 private:
  std::string title_;
  Html introduction_;
  Html links_;
  Html sections_;
};

// The parts of a page. Each is empty if it has nothing to show, so that what lacks data drops out.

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
  explicit Table(const vp::Table& text);

  /// Cells that are left out at the end are empty.
  void add_row(std::vector<Html> cells);
  /// Without the columns whose cells are all empty.
  Html render() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Html>> rows_;
};

}  // namespace vp::html
