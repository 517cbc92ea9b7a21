#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {

using testing::HasSubstr;
using testing::Not;

class BoardTest : public InScratchFolder {
 protected:
  using Lines = std::vector<std::string>;

  static Exited vp(std::vector<std::string> arguments) { return VpProcess(std::move(arguments)).wait(); }
  static Exited succeed(std::vector<std::string> arguments) {
    Exited exited = vp(std::move(arguments));
    EXPECT_EQ(exited.code, 0) << exited.err;
    return exited;
  }
  static nlohmann::json run_in(const std::string& folder, const std::string& run) {
    return nlohmann::json::parse(read(folder + "/results.json")).at("runs").at(run);
  }

  static Lines lines_of(const std::string& text) {
    Lines lines;
    for (const std::string_view line : split(text, '\n')) {
      if (!trim(line).empty()) lines.emplace_back(trim(line));
    }
    return lines;
  }

  static std::string joined(const Lines& lines, const std::string& before = "", const std::string& after = "\n") {
    std::string text;
    for (const std::string& line : lines) text.append(before).append(line).append(after);
    return text;
  }
};

}  // namespace vp
