#include "platform/report/html/html.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace vp::html {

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

}  // namespace vp::html
