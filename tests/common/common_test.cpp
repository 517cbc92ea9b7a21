#include <gmock/gmock.h>
#include <sstream>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Text, GroupsDigitsInThrees) {
  EXPECT_EQ(with_commas(0), "0");
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1000), "1,000");
  EXPECT_EQ(with_commas(123456789), "123,456,789");
}

TEST(Text, CutsBetweenCharactersAndBlanksControls) {
  EXPECT_EQ(printable("äöüäöüä", 6), "äöü...");
  EXPECT_EQ(printable("äöüäöü", 6), "äöüäöü");
  EXPECT_EQ(printable("a\nb\x1b", 6), "a b ");
}

TEST(Suggest, FindsMisspellingsAndParts) {
  const std::vector<std::string> names = {"regulator.period", "max_cycles", "llc.ways", "mm_r", "mm_rw"};
  EXPECT_EQ(nearest("regulator.peroid", names), "regulator.period");
  EXPECT_EQ(nearest("period", names), "regulator.period");
  EXPECT_EQ(nearest("MAX-CYCLES", names), "max_cycles");
  EXPECT_EQ(nearest("mmrw", names), "mm_rw");
  EXPECT_EQ(did_you_mean("anything", {}), "");
}

TEST(Suggest, IsSilentWhenNothingIsNear) {
  const std::vector<std::string> names = {"sim.batch", "llc.sets", "regulator.period", "core0.share", "--pe", "sift"};
  for (const char* word : {"dram.banks", "llc.size", "regulator.budget", "core0.stack", "-q", "fft", "x"}) {
    EXPECT_EQ(did_you_mean(word, names), "") << word;
  }
  EXPECT_EQ(nearest("sim.seed", {"sim.sleep", "sim.shuffle_seed"}), "sim.shuffle_seed");
  EXPECT_EQ(nearest("llc.stes", names), "llc.sets");
  EXPECT_EQ(nearest("core7.share", names), "core0.share");
  EXPECT_EQ(nearest("sift.elf", names), "sift");
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return std::string(error.what()) + "; " + error.details().hint;
  }
  return "";
}

TEST(TemporaryFolder, IsBlamedOnlyWhenItIsAtFault) {
  const ScratchFolder folder;
  EXPECT_EQ(refusal_of([&] { folder.blame_if_full("a.c:1:1: error: expected ';'"); }), "");
  EXPECT_THAT(refusal_of([&] { folder.blame_if_full("ld: final link failed: No space left on device"); }),
              HasSubstr("is full; free some space there, or set TMPDIR"));
  setenv("TMPDIR", (folder.path() / "absent").c_str(), 1);
  EXPECT_THAT(refusal_of([] { const ScratchFolder other; }), HasSubstr("absent cannot be used: No such file"));
  setenv("TMPDIR", folder.path().parent_path().c_str(), 1);
}

Origin origin_in(const std::string& text, std::size_t line, std::size_t column, std::size_t length) {
  return {std::make_shared<SourceFile>(SourceFile{"a.toml", text}), line, column, length};
}

using FileDigest = InScratchFolder;

TEST_F(FileDigest, IsThatOfTheBytesAtAnyLength) {
  for (const std::size_t size : {0, 1, 65'536, 200'001}) {
    std::string bytes;
    while (bytes.size() < size) bytes += static_cast<char>(bytes.size() % 251);
    write("file", bytes);
    EXPECT_TRUE(read_bytes("file") == bytes) << size;
    EXPECT_EQ(Digest().add_file("file").hex(), Digest().add(bytes).hex()) << size;
  }
  for (const char* unreadable : {"absent", "."}) EXPECT_EQ(Digest().add_file(unreadable).hex(), Digest().add("").hex());
}

TEST(Origin, PointsAtTheSpanInCharacters) {
  EXPECT_EQ(error_of([] { origin_in("one\n\tä = bad\n", 2, 6, 3).fail("cause", "fix", {"fact"}); }),
            "a.toml:2:6: error: cause\n"
            "    2 |  ä = bad\n"
            "      |      ^~~\n"
            "  note: fact\n"
            "  hint: fix\n");
}

TEST(Origin, ScrollsALongLineToTheCaret) {
  const std::string line = std::string(5000, '.') + "X" + std::string(5000, '.');
  const std::string message = error_of([&] { origin_in(line, 1, 5001, 1).fail("cause", ""); });
  const std::vector<std::string_view> lines = split(message, '\n');
  ASSERT_EQ(lines.size(), 4);
  EXPECT_LE(lines[1].size(), 100);
  EXPECT_EQ(lines[1].find('X'), lines[2].find('^'));
}

TEST(Origin, ShowsTheOption) {
  EXPECT_EQ(error_of([] { Origin{.option = "--set a=1"}.fail("cause", "fix"); }),
            "vp: error: cause\n      | --set a=1\n  hint: fix\n");
}

using TextFile = InScratchFolder;

TEST_F(TextFile, ReadsWhatWindowsSaves) {
  for (const std::string& bytes : {"a\r\n\xC3\xA4"s, "\xEF\xBB\xBF\x61\r\n\xC3\xA4"s, "\xFF\xFE\x61\0\r\0\n\0\xE4\0"s,
                                   "\xFE\xFF\0a\0\r\0\n\0\xE4"s, "\xFF\xFE\0\0a\0\0\0\n\0\0\0\xE4\0\0\0"s}) {
    write("file", bytes);
    EXPECT_EQ(read_text_file("file"), "a\nä");
  }
}

TEST(TextDecoder, JoinsACharacterThatIsSplitAnywhere) {
  const std::string bytes = "\xFF\xFE\x61\0\x3D\xD8\0\xDE\xE4\0"s;
  for (std::size_t cut = 4; cut <= bytes.size(); ++cut) {
    TextDecoder decoder("file");
    const std::string first = decoder.decode(bytes.substr(0, cut), false);
    EXPECT_EQ(first + decoder.decode(bytes.substr(cut), true), "a\U0001F600ä") << cut;
  }
}

TEST_F(TextFile, RefusesWhatIsNotText) {
  write("cut", "\xFF\xFE\x61\0b"s);
  write("binary", "\177ELF\2\1\0\0"s);
  EXPECT_THAT(error_of([] { read_text_file("cut"); }), HasSubstr("UTF-16LE"));
  EXPECT_THAT(error_of([] { read_text_file("binary"); }), HasSubstr("binary: error: the file is not text"));
  write("unsigned", "a\0\n\0"s);
  EXPECT_THAT(error_of([] { read_text_file("unsigned"); }), HasSubstr("only with their signature"));
  EXPECT_THAT(error_of([] { read_text_file("."); }), HasSubstr("Is a directory"));
}

TEST_F(TextFile, ALogThatWasEmptiedWhileOpenStillHasItsLines) {
  std::istringstream log("\0\0\0\0first\nsecond\n"s);
  LineReader lines(log, "log");
  lines.skip(1);
  EXPECT_EQ(lines.next(), "second");
}

TEST_F(TextFile, TakesSixteenMibAndNoMore) {
  std::string text(std::size_t{16} << 20U, ' ');
  write("file", text);
  EXPECT_EQ(read_text_file("file").size(), text.size());
  write("file", text + ' ');
  EXPECT_THAT(error_of([] { read_text_file("file"); }), HasSubstr("limit of 16 MiB"));
}

}  // namespace
}  // namespace vp
