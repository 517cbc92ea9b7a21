#include "platform/report/html/html.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace vp::html {
namespace {

Html toned(const char* tag, const std::string& style, Tone tone, const Html& content, std::string_view title = {}) {
  constexpr std::array kToneStyles = {"", " good", " doubtful", " bad"};
  return element(tag, content, {{"class", style + kToneStyles.at(static_cast<std::size_t>(tone))}, {"title", title}});
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return std::string(bytes);
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace));
}

Html::Html(std::string_view text) {
  constexpr unsigned kControlPictures = 0x2400;
  for (const char byte : as_utf8(text)) {
    const auto code = static_cast<unsigned char>(byte);
    if (std::string_view("<>&\"'").find(byte) != std::string_view::npos) {
      markup_ += fmt::format("&#{};", code);
    } else if (code < ' ' && byte != '\n' && byte != '\r' && byte != '\t') {
      markup_ += fmt::format("&#{};", kControlPictures + code);
    } else {
      markup_ += byte;
    }
  }
}

Html Html::from_markup(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html element(const char* tag, const Html& content, Attributes attributes) {
  std::string opening = tag;
  for (const auto& [name, value] : attributes) {
    if (!value.empty()) opening += fmt::format(R"( {}="{}")", name, Html(value).markup());
  }
  return Html::from_markup(fmt::format("<{}>{}</{}>", opening, content.markup(), tag));
}

Html wrap(const char* tag, const char* style, const Html& content) {
  return content.empty() ? Html() : element(tag, content, {{"class", style}});
}

Html badge(const Html& word, Tone tone) { return word.empty() ? Html() : toned("span", "badge", tone, word); }

Html callout(const Html& heading, const Html& detail, Tone tone) {
  return toned("div", "callout", tone, element("strong", heading) + detail);
}

Html card(const Html& label, const Html& figure, const Html& remark, Tone tone) {
  if (figure.empty()) return {};
  return toned("div", "card", tone, wrap("div", "label", label) + wrap("div", "figure", figure) + note(remark));
}

Html row(const Html& cards) { return wrap("div", "row", cards); }
Html grid(const Html& charts) { return wrap("div", "grid", charts); }
Html note(const Html& text) { return wrap("p", "note", text); }
Html code(const Html& text) { return wrap("code", "", text); }
// A browser drops the first line feed of a <pre>.
Html preformatted(const Html& text) { return text.empty() ? Html() : element("pre", "\n" + text); }

Html titled(const Html& heading, const Html& content) {
  return content.empty() ? Html() : element("h3", heading) + content;
}

Html folded(const Html& heading, const Html& content, bool open) {
  if (content.empty()) return {};
  return element("details", element("summary", heading) + content, {{"open", open ? "open" : ""}});
}

Html diagram(const Html& svg) { return wrap("div", "diagram", svg); }

Html Matrix::render() const {
  Html head = element("th", name_heading, {{"class", "text"}}) + element("th", figure_heading);
  for (const std::string& column : columns) {
    head += element("th", element("span", column), {{"class", "upright"}, {"title", column}});
  }
  Html body;
  for (const Row& line : rows) {
    Html cells = element("td", line.name, {{"class", "text"}}) + element("td", line.figure);
    for (const Cell& cell : line.cells) cells += toned("td", "sign", cell.tone, {}, cell.title);
    body += element("tr", cells) + "\n";
  }
  return wrap("div", "table matrix", element("table", element("thead", element("tr", head)) + element("tbody", body)));
}

Html tabs(std::vector<Tab> tabs, std::string_view selected) {
  std::erase_if(tabs, [](const Tab& tab) { return tab.content.empty(); });
  if (tabs.empty()) return {};
  if (std::ranges::count(tabs, selected, &Tab::name) == 0) selected = tabs.front().name;
  Html buttons;
  Html panels;
  for (const Tab& tab : tabs) {
    const bool shown = tab.name == selected;
    buttons += element("button", tab.name, {{"role", "tab"}, {"aria-selected", shown ? "true" : "false"}});
    panels += element("div", tab.content, {{"role", "tabpanel"}, {"hidden", shown ? "" : "hidden"}});
  }
  return wrap("div", "tabs", element("div", buttons, {{"role", "tablist"}}) + panels);
}

Table::Table(const vp::Table& text) {
  for (const auto& [heading, align, unit] : text.columns())
    columns_.push_back({heading, unit, align == vp::Table::Align::kLeft});
  for (const std::vector<std::string>& cells : text.rows()) rows_.emplace_back(cells.begin(), cells.end());
}

void Table::add_row(std::vector<Html> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

Html Table::render() const {
  Html head;
  std::vector<Html> lines(rows_.size());
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (std::ranges::all_of(rows_, [index](const std::vector<Html>& cells) { return cells[index].empty(); })) continue;
    const Column& column = columns_[index];
    const char* style = column.is_text ? "text" : "";
    head += element("th", column.heading + wrap("small", "", column.unit), {{"class", style}});
    for (std::size_t line = 0; line < rows_.size(); ++line) {
      lines[line] += element("td", rows_[line][index], {{"class", style}});
    }
  }
  if (head.empty()) return {};
  Html body;
  for (const Html& line : lines) body += element("tr", line) + "\n";
  return wrap("div", "table", element("table", element("thead", element("tr", head)) + element("tbody", body)));
}

}  // namespace vp::html
