#include <utility>

#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string widened(const std::string& ascii, std::size_t width, bool big_endian) {
  std::string wide;
  for (const char letter : ascii) {
    std::string unit(width, '\0');
    (big_endian ? unit.back() : unit.front()) = letter;
    wide += unit;
  }
  return wide;
}

TEST(TableTrace, ReadsIncrementsInTheOrderOfTheModel) {
  const Trace trace = read_text("\"b\",a\n1,18446744073709551615\n,9007199254740993\n", {"a", "b", "c"});
  EXPECT_EQ(trace.rows, (Rows{{18446744073709551615U, 1, kGap}, {9007199254740993U, kGap, kGap}}));
  EXPECT_EQ(trace.info.events, (Names{"a", "b", ""}));
  EXPECT_EQ(trace.info.format, "table");
  EXPECT_EQ(trace.info.samples, 2U);
  EXPECT_EQ(trace.warnings, "");
}

TEST(TableTrace, ReadsWhatSpreadsheetsAndScriptsWrite) {
  const std::string plain = "a,b\r\n1200,3\r\n40,5\r\n";
  const Names forms = {
      plain,
      "a,b\r1200,3\r40,5",
      "\xEF\xBB\xBF" + plain,
      "\xFF\xFE" + widened(plain, 2, false),
      "\xFE\xFF" + widened(plain, 2, true),
      std::string("\xFF\xFE\0\0", 4) + widened(plain, 4, false),
      "a;b\n1200;3\n40;5\n",
      "a\tb\n1200\t3\n40\t5\n",
      "sep=:\na:b\n1200:3\n40:5\n",
      "   a   b\n1200   3\n  40   5\n",
      "| a | b |\n|---|---|\n| 1200 | 3 |\n| 40 | 5 |\n",
      "Counts of a and b,\na\nExported 2024-01-02,\n,\n\na,b\n\n1200,3\n,\n40,5\n\n",
      "```csv\na,b\n1200,3\n40,5\n```\n",
      "a,b\nevents,-\n1200,3\n40,5\n",
      "# a,b\n1200,3\n# a comment\n40,5\n",
      " A , B \n 1200 , 3 \n40,5\n",
      "a,b,\n1200,3\n40,5,\n",
      "a,b\n1200,3,\n40,5,\n",
      "time,label,a,b\n0.5,\"x, \"\"y\"\"\nz\",1200,3\n12:00,-1,40,5\n",
      "a,\"two\nlines\",b\n1200,,3\n40,,5\n",
      "a,b\n1200,3\n\uFEFFa,b\n40,5\n",
      "a,b,a\n1200,3,1200\n40,5,40\n",
      "a,b\n\"1,200\",3\n=\"40\",'5\n",
      "a,b\n1.2e3,3.0\n4.000000e+01,+5\n",
      "a;b\n1.200,00;3,00\n40,00;5,00\n",
      "t;a;b\n0,5;1.200;3\n1,5;40;5\n",
      "a;b\n1\u202F200;3\n40;5\n",
  };
  for (const std::string& form : forms) EXPECT_EQ(read_text(form).rows, (Rows{{1200, 3}, {40, 5}})) << form;
}

TEST(TableTrace, ReadsGroupsOfDigitsInEveryLocale) {
  for (const std::string count : {"52,238,492", "5,22,38,492", "52.238.492", "52 238 492", "52'238'492",
                                  "52\u2019238\u2019492", "52\u00A0238\u00A0492", "5,2238492E+07"}) {
    EXPECT_EQ(read_text("a;b\n" + count + ";1\n").rows, (Rows{{52238492, 1}})) << count;
  }
}

TEST(TableTrace, ALaterNumberSettlesWhatAMarkMeans) {
  EXPECT_EQ(read_text("a;b\n1.234;1\n1.234.567;2\n").rows, (Rows{{1234, 1}, {1234567, 2}}));
  EXPECT_EQ(read_text("a,b\n1.000,1\n1234.000,2\n").rows, (Rows{{1, 1}, {1234, 2}}));
}

TEST(TableTrace, RoundsScaledCountsWithoutBiasingTheirTotals) {
  const Trace trace = read_text(",a,b\n0,9000.25,0.5\n1,9000.25,0.5\n2,9000.25,\n3,9000.25,1e-400\n");
  EXPECT_EQ(trace.rows, (Rows{{9000, 1}, {9001, 0}, {9000, kGap}, {9000, 0}}));
  EXPECT_THAT(trace.warnings, HasSubstr("line 2: rounded '9000.25' in the column 'a'"));
  EXPECT_EQ(read_text("a;b\n1.000,75;2,5\n").rows, (Rows{{1001, 3}}));
  EXPECT_EQ(read_text("a,b\n12.625,2.5\n").rows, (Rows{{13, 3}}));
  EXPECT_EQ(read_text("a,b\n100.33,1\n20.33,2\n30.33,3\n151.0,6\n").rows, (Rows{{100, 1}, {21, 2}, {30, 3}}));
}

TEST(TableTrace, WordsForNoValueAreNotZero) {
  EXPECT_EQ(read_text("a,b\n1,NA\n#N/A,2\n3,<not counted>\n").rows, (Rows{{1, kGap}, {kGap, 2}, {3, kGap}}));
}

TEST(TableTrace, ARowOfOtherCountersIsAGap) {
  const Trace trace = read_text("a,b,c\n,,7\n1,2,7\n,,\n,,7\nNA,NA,\n3,4,7\n,,7\n");
  EXPECT_EQ(trace.rows, (Rows{{kGap, kGap}, {1, 2}, {kGap, kGap}, {kGap, kGap}, {3, 4}, {kGap, kGap}}));
  EXPECT_EQ(trace.info.samples, 6U);
  EXPECT_EQ(read_text("a,c\n100,\n,7\n20,\n30,\n150,\n,7\n", {"a"}).rows, (Rows{{100}, {kGap}, {20}, {30}, {kGap}}));
  EXPECT_THAT(refusal("a,b,c\n,,7\n"), HasSubstr("no samples"));
}

TEST(TableTrace, RefusesWhatItCouldMisread) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a,b\n1,2\n3,-4\n", "data:3:3: error: '-4' in the column 'b' is negative"},
      {"a,b\n1,-0.25\n", "data:2:3: error: '-0.25' in the column 'b' is negative"},
      {"a,b\n1,18446744073709551615.5\n", "more than 2^64 - 1"},
      {"a,b\n1,18446744073709551616\n", "above the limit of 2^64 - 1"},
      {"a,b\n1,2e19\n", "above the limit of 2^64 - 1"},
      {"a,b\n1.234,2\n", "data:2:1: error: '1.234' in the column 'a' is ambiguous"},
      {"a;b\n1,234;2\n", "is ambiguous"},
      {"kernel;a;b\n6.1;1.234;2\n", "is ambiguous"},
      {"a;b\n1.234.567;2\n1,234,567;2\n", "the other way round"},
      {"a,b\n\"12,34,5\",2\n", "is not a count"},
      {"a,b\n1,2\n3\n", "data:3:1: error: the row has 1 cell, but the header has 2"},
      {"a,b\n1,234,5\n", "the row has 3 cells"},
      {"a,b\n1,2\n1,234,\n", "the row has 3 cells"},
      {"a,b\n1,2\n3,\"4\n", "the quote that opens in line 3 is not closed"},
      {"a,b\n1,2\n3,12k\n", "'12k' in the column 'b' is not a count"},
      {"a,b\n1,2\n#DIV/0!,1\n", "is not a count"},
      {"a,b\n1,2\nb,a\n3,4\n", "a table has one header"},
      {"a,100\nb,50\n", "a column for each counter"},
      {"a,b,a\n1,2,3\n", "columns 1 and 3 both stand for 'a'"},
      {"a,b\n", "no samples"},
      {"1,2\n3,4\n", "a table needs a header"},
      {"\n", "the file is empty"},
      {"PK\x03\x04", "save the sheet as CSV"},
      {std::string("\xFF\xFE"
                   "a\0b",
                   5),
       "UTF-16"},
      {widened("a,b\n1,2\n", 2, false), "only with their signature"},
      {"a;b\n1\xA0"
       "200;3\n",
       "save the file as UTF-8"},
      {std::string(17 << 20, 'x'), "limit of 16 MiB"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST(TableTrace, SkipsTotalsAndSaysSo) {
  for (const char* text : {"run,a,b\nx,100,1\ny,20,2\nz,30,3\nTotal,150,6\n", "a,b\n100,1\n20,2\n30,3\n150,6\n",
                           "a,b\n100,1\n20,2\n30,3\nAverage:,2.5\n", "a,b\n100,1\n20,2\n30,3\nExported by me\n"}) {
    const Trace trace = read_text(text);
    EXPECT_EQ(trace.rows, (Rows{{100, 1}, {20, 2}, {30, 3}})) << text;
    EXPECT_THAT(trace.warnings, HasSubstr("line 5: skipped"));
  }
  EXPECT_EQ(read_text("run,a,b\nTotal,3,3\nx,1,2\ny,2,1\n").rows, (Rows{{1, 2}, {2, 1}}));
  EXPECT_EQ(read_text("run,a,b\nTotal,3,4\n").rows, (Rows{{3, 4}}));
}

TEST(TableTrace, KeepsALastRowThatMayBeASumByChance) {
  const Trace trace = read_text("a,b\n1,1\n1,1\n2,2\n");
  EXPECT_EQ(trace.info.samples, 3U);
  EXPECT_THAT(trace.warnings, HasSubstr("line 4: the last row is the sum of the others"));
}

TEST(TableTrace, WarnsOfRunningTotalsAndOfLostDigits) {
  EXPECT_THAT(read_text("a,b\n10,1\n21,1\n30,2\n42,4\n50,4\n").warnings, HasSubstr("running totals"));
  EXPECT_EQ(read_text("a,b\n10,1\n21,1\n30,2\n42,4\n50,3\n").warnings, "");
  EXPECT_THAT(read_text("a,b\n1.23457E+11,1\n").warnings, HasSubstr("as 123457000000"));
}

TEST(TableTrace, StreamsPastItsPreviewAndKeepsCountOfLines) {
  const std::string text = "a,b\r\n" + repeated("12345,6\r\n", 100'000);
  EXPECT_TRUE(read_text(text).rows == Rows(100'000, {12345, 6}));
  EXPECT_TRUE(read_text("\xFF\xFE" + widened(text, 2, false)).rows == Rows(100'000, {12345, 6}));
  EXPECT_THAT(refusal(text + "7,x\n"), AllOf(HasSubstr("data:100002:3:"), HasSubstr("100002 | 7,x")));
}

}  // namespace
}  // namespace vp::cone
