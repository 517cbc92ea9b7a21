#pragma once

#include <filesystem>
#include <string>

#include "common/text_file.h"

namespace vp::test {

/// The text of all pages in docs/.
inline std::string manual() {
  std::string text;
  for (const auto& file : std::filesystem::directory_iterator(VP_SOURCE_DIR "/docs")) {
    if (file.path().extension() == ".md") text += read_text_file(file);
  }
  return text;
}

/// A regular expression for the name of a field of results.json, by itself or as a step of a path.
inline std::string field_in_manual(const std::string& name) { return "[`.]" + name + "[`.[]"; }

}  // namespace vp::test
