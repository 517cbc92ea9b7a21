#include <algorithm>
#include <random>
#include <set>

#include "tests/platform/board/board_test.h"

namespace vp {
namespace {

/// data/capture.txt is what a bundle of the first format printed, with polls, samples and records. It must stay
/// readable.
class Decode : public BoardTest {
 protected:
  /// Of the lines that are printed twice.
  std::size_t head() const { return lines_.size() - std::set(lines_.begin(), lines_.end()).size(); }
  std::size_t body_end() const { return lines_.size() - head(); }

  static Exited decode(const std::string& capture, const std::string& out = "o") {
    write("capture.txt", capture);
    return vp({"decode", "capture.txt", "--out", out});
  }

  static std::string tables(const std::string& folder) {
    return read(folder + "/regulator.csv") + read(folder + "/counters.csv") + read(folder + "/tick.csv");
  }

  std::string whole() const {
    EXPECT_THAT(decode(joined(lines_), "whole").out, Not(HasSubstr("INCOMPLETE")));
    return tables("whole/main");
  }

  Lines lines_ = lines_of(read(VP_TEST_DATA "/capture.txt"));
};

TEST_F(Decode, SeesThroughWhatATerminalAdds) {
  const std::string expected = whole();
  ASSERT_GT(lines_of(expected).size(), 500);
  std::string wide = "\xFF\xFE";
  for (const char byte : joined(lines_, "", "\r\n")) wide.append({byte, '\0'});
  Lines speckled = lines_;
  for (std::string& line : speckled) line.insert(30, "\x1B[1;31m\x07\x80");
  for (const std::string& capture :
       {joined(lines_, "", "\r"), joined(lines_, "", "\r\r\n"), joined(lines_, "", ""), wide, joined(speckled),
        "\xFF\xFE" + joined(lines_), "\xEF\xBB\xBF" + joined(speckled),
        std::string("\0a\xF3 U-Boot\n", 11) +
            joined(lines_, "\x1B]0;ttyUSB0\a[2026-01-05 12:00:01.250] ", "\x1B[K\r\n")}) {
    const Exited exited = decode(capture);
    EXPECT_EQ(exited.code, 0);
    EXPECT_THAT(exited.err, Not(HasSubstr("warning")));
    EXPECT_EQ(tables("o/main"), expected) << in_quotes(capture);
  }
}

TEST_F(Decode, GivesOnlyTrueRowsAndNamesTheRest) {
  const Lines all = lines_of(whole());
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    Lines damaged = lines_;
    const std::size_t line = head() + (body_end() - head()) * trial / 8 + random() % 4;
    char& digit = damaged[line][20 + random() % 40];
    digit = digit == 'A' ? 'B' : 'A';
    const Exited exited = decode(joined(damaged));
    EXPECT_EQ(exited.code, 0);
    EXPECT_THAT(exited.err, HasSubstr("capture.txt: damaged lines: " + std::to_string(line + 1)));
    EXPECT_EQ(run_in("o", "main")["complete"], false);
    const Lines kept = lines_of(tables("o/main"));
    auto place = all.begin();
    for (const std::string& row : kept) {
      place = std::find(place, all.end(), row);
      ASSERT_NE(place++, all.end()) << row;
    }
    EXPECT_LT(kept.size(), all.size());
    EXPECT_GT(kept.size() + std::size_t{4} * 40, all.size()) << "more is lost than up to the next key";
    EXPECT_THAT(exited.err, testing::ContainsRegex("lacks|entries of the PE's log are missing"));
  }
}

TEST_F(Decode, ReadsACaptureThatIsCutOffAtEitherEnd) {
  const std::string expected = whole();
  decode(joined({lines_.begin() + 3, lines_.end()}));
  EXPECT_EQ(tables("o/main"), expected);

  const std::string start = joined({lines_.begin(), lines_.begin() + head() + 20});
  const Exited cut = decode(start.substr(0, start.size() - 9));
  EXPECT_THAT(cut.err, HasSubstr("cut off after " + std::to_string(head() + 19)));
  EXPECT_THAT(cut.err, Not(HasSubstr("full")));
  EXPECT_GT(lines_of(read("o/main/regulator.csv")).size(), 50);
  EXPECT_THAT(expected, testing::StartsWith(read("o/main/regulator.csv")));

  const Exited too_short = decode(joined({lines_.begin(), lines_.begin() + 5}), "none");
  EXPECT_EQ(too_short.code, 3);
  EXPECT_FALSE(std::filesystem::exists("none"));
}

TEST_F(Decode, MendsADumpFromASecondOne) {
  const std::string expected = whole();
  Lines first = lines_;
  Lines second = lines_;
  first[head() + 1].clear();
  second[head() + 9].clear();
  decode(joined(first) + joined(second));
  EXPECT_EQ(tables("o/main"), expected);
}

TEST_F(Decode, TakesEachRunOfACapture) {
  const Exited exited = decode("first\n" + read(VP_TEST_DATA "/baseline.txt") + "second\n" + joined(lines_));
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(read("o/alone/console.txt"), "first\n");
  EXPECT_THAT(read("o/main/console.txt"), testing::StartsWith("second\n"));
  EXPECT_DOUBLE_EQ(run_in("o", "main")["slowdown"], run_in("o", "main")["measured_cycles"].get<double>() /
                                                        run_in("o", "alone")["measured_cycles"].get<double>());
}

TEST_F(Decode, RefusesOtherFiles) {
  EXPECT_THAT(decode("hello\n").err, HasSubstr("neither a dump nor"));
  EXPECT_THAT(decode("@vp2 0000\n").err, HasSubstr("later format"));
  EXPECT_THAT(decode("iter,cycle,core,llc_rd,token\n").err, HasSubstr("needs no decoding"));
  EXPECT_EQ(vp({"decode", "."}).code, 2);
  EXPECT_EQ(vp({"decode", "absent.txt"}).code, 2);
}

class PublishedLog : public Decode {
 protected:
  Lines rows_ = {"iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token",
                 "0,10,0,0,0,-,344000",
                 "1,60,2,5,0,H,-114600",
                 "2,1,0,0,1,R,43000",
                 "3,0,0,0,0,-,215000",
                 "4,20,7,1,0,-,180880"};
};

TEST_F(PublishedLog, BecomesTheFilesOfARun) {
  const Exited exited = decode("Summary\r\n\r\n" + joined(rows_, "[12:00:01.250] ", "\x1B[0m\r\n"));
  EXPECT_THAT(exited.err, Not(HasSubstr("warning")));
  EXPECT_THAT(read("o/main/regulator.csv"), HasSubstr("\n1,4000,0,60,2,5,0,H,-114600\n2,6000,"));
  EXPECT_THAT(read("o/main/counters.csv"), testing::StartsWith("llc_read,llc_write,mem_read,mem_write\n10,0,0,0\n"));
  const nlohmann::json core = run_in("o", "main")["cores"][0];
  EXPECT_EQ(core["llc_reads"], 91);
  EXPECT_EQ(core["regulation"]["deepest_debt"], 114600);
  EXPECT_DOUBLE_EQ(core["regulation"]["budget_used"], (910000 + 6 * 6120 + 4400) / (5 * 172000.0));
  EXPECT_THAT(read("o/report.html"), HasSubstr("Buckets and halts"));
}

TEST_F(PublishedLog, TellsACutOffNumberFromAMissingLineEnd) {
  const std::string text = joined(rows_);
  EXPECT_THAT(decode(text.substr(0, text.size() - 1)).err, Not(HasSubstr("warning")));
  EXPECT_THAT(decode(text.substr(0, text.size() - 3)).err, HasSubstr("cut off in line 6"));
  EXPECT_EQ(lines_of(read("o/main/regulator.csv")).size(), 5);
}

TEST_F(PublishedLog, EndsAtItsFooter) {
  for (const std::string end :
       {"--- end log (5 entries) ---\r\n", "--- end log (5 entries) ---",
        "[12:00:01] --- end log (5 entries) ---\nDone, 1 of 2\n", "\"--- end log (5 entries) ---\",,,,,,\n"}) {
    EXPECT_THAT(decode(joined(rows_, "", "\r\n") + end).err, Not(HasSubstr("warning"))) << end;
    EXPECT_EQ(run_in("o", "main")["complete"], true);
    EXPECT_EQ(run_in("o", "main")["cores"][0]["llc_reads"], 91);
    EXPECT_EQ(read("o/main/console.txt"), end.ends_with("2\n") ? "Done, 1 of 2\n" : "");
  }
}

TEST_F(PublishedLog, IsHeldToItsFootersCount) {
  const std::string footer = "--- end log (5 entries) ---\n";
  const std::string whole = joined(rows_) + footer;
  const std::string start = joined({rows_.begin(), rows_.begin() + 4});
  const std::map<std::string, std::string> losses = {
      {start + footer, "'main': regulator.csv lacks the polls 3-4\n"},
      {joined(rows_) + "--- end log (3 entries) ---\n", "counts 3 entries, but the polls go up to 4"},
      {joined(rows_) + "--- end log (5", "are left out: 7\n"},
      {start + whole, "'main': the log is cut off"},
      {whole + start, "'main-2': the log is cut off"},
      {whole + joined({rows_.begin() + 3, rows_.end()}) + footer, "'main-2': regulator.csv lacks the polls 0-1\n"},
      {whole + rows_[0] + '\n' + footer, "are left out: 9\n"}};
  for (const auto& [text, loss] : losses) EXPECT_THAT(decode(text).err, HasSubstr(loss));
  EXPECT_THAT(decode(whole + "Again\n" + whole).err, Not(HasSubstr("warning")));
  EXPECT_EQ(run_in("o", "main-2")["complete"], true);
}

TEST_F(PublishedLog, LeavesOutNumbersThatTheBoardCannotPrint) {
  Lines damaged = rows_;
  damaged[2] = "1,3000000000,2,5,0,H,-114600";
  damaged[3] = "2,1,0,0,1,R,99999999999";
  EXPECT_THAT(decode(joined(damaged)).err, HasSubstr("are left out: 3-4\n"));
}

TEST_F(PublishedLog, NoiseIsNoSignatureOfAnEncoding) {
  EXPECT_EQ(decode("\xFB\xEE\x28\n" + joined(rows_)).code, decode(joined(rows_)).code);
  EXPECT_THAT(decode("\xFB\xEE\x28" + joined(rows_)).err, Not(HasSubstr("BOCU")));
}

TEST_F(PublishedLog, NamesDamagedRowsAndSeparatesRuns) {
  Lines damaged = rows_;
  damaged[2] = "1,6#,2,5,0,H,-114600";
  damaged[5] = "4,29,7,1,0,-,180880";
  Lines misnumbered = rows_;
  misnumbered[3] = "72,1,0,0,1,R,43000";
  const Exited exited = decode(joined(damaged) + joined(misnumbered));
  EXPECT_THAT(exited.err, HasSubstr("'main': these lines are no whole rows, and are left out: 3\n"));
  EXPECT_THAT(exited.err, HasSubstr("'main': the levels of the polls 4 do not follow"));
  EXPECT_THAT(exited.err, HasSubstr("'main-2': regulator.csv lacks the polls 2\n"));
}

}  // namespace
}  // namespace vp
