#pragma once

#include <string>

#include "platform/report/html/html.h"

namespace vp::html {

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

}  // namespace vp::html
