#include <map>

#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Split = std::vector<std::pair<std::string, Rows>>;

Split split_by(const std::string& column, const std::string& text) {
  std::map<std::string, Rows> rows;
  const auto sink_for = [&](const std::string& name) {
    return [&of_name = rows[name]](Sample sample) { of_name.emplace_back(sample.begin(), sample.end()); };
  };
  std::istringstream bytes(text);
  Split split;
  for (const TraceInfo& info : read_workloads(bytes, "data", {"a"}, {}, {column, sink_for})) {
    EXPECT_EQ(info.samples, rows.at(info.workload).size());
    split.emplace_back(info.workload, rows.at(info.workload));
  }
  return split;
}

TEST(TableWorkloads, RowsNeedNotBeGroupedAndAreRoundedApart) {
  EXPECT_EQ(split_by("name", ",Name,a\n0,z,1.5\n1,\"b, c\",7.5\n2,z,1.5\n3,idle,\n4,\"b, c\",7.5\n"),
            (Split{{"z", {{2}, {1}}}, {"b, c", {{8}, {7}}}, {"idle", {{kGap}}}}));
  EXPECT_EQ(split_by("", ",a\nx,1\ny,2\n"), (Split{{"x", {{1}}}, {"y", {{2}}}}));
}

TEST(TableWorkloads, ASummaryIsNoWorkloadButABenchmarkMayShareItsName) {
  EXPECT_EQ(split_by("w", "w,a\nmedian,1\nmedian,2\nMean,1.5\n"), (Split{{"median", {{1}, {2}}}}));
  EXPECT_EQ(split_by("w", "w,a\nqsort,1\nmedian,2\nTotal,3\n"), (Split{{"qsort", {{1}}}, {"median", {{2}}}}));
  EXPECT_EQ(split_by("w", "t,w,a\n1,x,5\nSum,x,5\nSum,,5\n"), (Split{{"x", {{5}}}}));
}

TEST(TableWorkloads, ALabelledRowIsSkippedOnlyIfItIsThatSummary) {
  const Rows rows = {{10}, {20}, {60}};
  const std::map<std::string, int> summaries = {{"sum", 90}, {"Total", 90},  {"mean", 30}, {"min", 10},
                                                {"max", 60}, {"median", 20}, {"stdev", 26}};
  for (const auto& [label, value] : summaries) {
    SCOPED_TRACE(label);
    const std::string header = "w,op,a\n";
    const std::string body = "x,,10\nx,,20\nx,,60\n";
    const auto row = [](const std::string& cells, int count) { return cells + "," + std::to_string(count) + "\n"; };
    for (const std::string& cells : {label + ",", "x," + label, "all," + label}) {
      EXPECT_EQ(split_by("w", header + body + row(cells, value)), (Split{{"x", rows}}));
    }
    EXPECT_EQ(split_by("w", std::string(header).append(row(label + ",", value)).append(body)), (Split{{"x", rows}}));
    EXPECT_EQ(split_by("w", header + body + row(label + ",", 900)), (Split{{"x", rows}, {label, {{900}}}}));
    EXPECT_EQ(split_by("w", header + body + row("x," + label, 900)), (Split{{"x", {{10}, {20}, {60}, {900}}}}));
    EXPECT_EQ(split_by("w", std::string(header).append(row("x," + label, 900)).append(body)),
              (Split{{"x", {{900}, {10}, {20}, {60}}}}));
  }
}

TEST(TableWorkloads, RefusesWhatItCannotSplit) {
  std::string many = "w,a\n";
  for (std::size_t i = 0; i < Workloads::kMost; ++i) many += std::to_string(i) + ",1\n";
  EXPECT_EQ(split_by("w", many).size(), Workloads::kMost);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {many + "more,1\n", "the limit of 4,096 workloads"},
      {"v,a\nx,1\n", "no column 'w'"},
      {"w,w,a\nx,y,1\n", "any of 2 columns"},
      {"w,a\nx,1\n,2\n", "names no workload"},
      {"1,,a,9,100.00,,\n", "--by needs a table"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { split_by("w", each.first); }, ThrowsMessage<InputError>(HasSubstr(each.second)));
  }
}

}  // namespace
}  // namespace vp::cone
