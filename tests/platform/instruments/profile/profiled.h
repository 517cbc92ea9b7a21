#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/digest.h"
#include "common/scratch_folder.h"
#include "common/text.h"
#include "tests/support/errata_under_test.h"
#include "tests/support/vp_process.h"

namespace vp {

using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// The PE takes less for a reading, so it is never later than this for a function that leaves it time.
inline const int kReadingCycles = test::errata_under_test() ? 120 : 100;

struct Profiled {
  explicit Profiled(Words arguments) {
    arguments.insert(arguments.end(), {"--quiet", "--out", out.path()});
    if (test::errata_under_test()) arguments.insert(arguments.end(), {"--set=apmu.errata=true", "--fidelity=fast"});
    exited = VpProcess(arguments).wait();
    if (exited.code != 2) runs = json::parse(read_bytes(out.path() / "results.json")).at("runs");
  }

  const json& function(const std::string& name, const char* run = "main") const {
    return runs.at(run).at("functions").at(name);
  }

  /// One column of calls.csv.
  std::vector<int> per_call(const std::string& function, const std::string& column) const {
    const std::string text = read_bytes(out.path() / "main" / "calls.csv");
    const std::vector<std::string_view> rows = split(text, '\n');
    const std::vector<std::string_view> header = split(rows.front(), ',');
    std::vector<int> values;
    for (const std::string_view row : rows) {
      if (row.starts_with(function + ','))
        values.push_back(
            std::stoi(std::string(split(row, ',').at(std::ranges::find(header, column) - header.begin()))));
    }
    return values;
  }

  void expect_followed(const std::string& name, int calls) const {
    SCOPED_TRACE(name);
    const json& found = function(name);
    EXPECT_EQ(found["calls"], calls);
    EXPECT_EQ(found["truth"]["calls"], calls);
    EXPECT_EQ(found["short_calls"], 0);
    EXPECT_EQ(found["unfinished_calls"], 0);
    EXPECT_EQ(found["partial"], json::array());
    EXPECT_GT(found["cycles"], calls * kReadingCycles);
    EXPECT_LT(found["worst_call_error"]["cycles"], kReadingCycles);
  }

  ScratchFolder out;
  Exited exited;
  json runs;
};

}  // namespace vp
