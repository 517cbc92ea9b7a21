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

}  // namespace vp::test
