#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "common/process.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

struct Project : InScratchFolder {
  static Exited run(Words arguments, const Words& settings = {}) {
    arguments.insert(arguments.end(), {"--fidelity", "fast", "--max-cycles", "3000000", "--out", "o"});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return VpProcess(std::move(arguments)).wait();
  }
  static Exited program(const std::string& file, const Words& settings = {}) {
    return run({"--program", file}, settings);
  }
  static Exited scenario(const Words& settings) {
    write("s.toml", "format = 1");
    return run({"--scenario", "s.toml"}, settings);
  }
  static json result() { return json::parse(read("o/results.json")).at("runs").at("main"); }
  static std::string console() { return read("o/main/console.txt"); }

  static void expect_success(const Exited& exited) { EXPECT_EQ(exited.code, 0) << exited.out << exited.err; }
  static void expect_refusal(const Exited& exited, const char* why) {
    EXPECT_EQ(exited.code, 2);
    EXPECT_THAT(exited.err, HasSubstr(why));
  }
};

}  // namespace vp
