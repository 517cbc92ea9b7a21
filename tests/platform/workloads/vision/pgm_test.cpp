#include "platform/workloads/vision/pgm.h"

#include <gmock/gmock.h>

#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

struct PgmTest : InScratchFolder {
  static Plane pixels_of(const std::string& bytes) {
    write("image.pgm", bytes);
    return PgmFile("image.pgm").pixels();
  }
};

TEST_F(PgmTest, EverySpellingOfAnImageReadsTheSame) {
  // The first raw pixels look like a line feed, a comment and a blank.
  const Plane wanted = {3, 2, {10, 35, 32, 0, 13, 255}};
  const std::string raw = "\n# \0\r\xFF"s;
  const std::vector<std::string> files = {
      "P2\n3 2\n255\n10 35 32\n0 13 255\n",
      "P2 3 2 255 10 35 32 0 13 255",
      "\xEF\xBB\xBFP2\r\n# made by hand\r\n3\t2 # size\r\n255\r\n 10 035 32# a row\r\n\r\n0 13 255\r\n# end",
      "P2\r# old Mac\r3 2\r255\r10 35 32\r0 13 255\r",
      "P2\n3 2\n1000\n39 137 125 0 51 1000\n",
      "P2\n3 2\n65535\n2570 8995 8224 0 3341 65535\n",
      "P5\n3 2\n255\n" + raw,
      "P5\n3 2\n255\n" + raw + "\n",
      "P5 3 2 255 " + raw,
      "P5\r3 2\r255\r" + raw,
      "P5\r\n# from Windows\r\n3 2\r\n255\r\n" + raw,
      "P5 3 2 255\r\n" + raw,
      "P5\n3 2\n255# white\n" + raw,
      "P5\n3 2\n255\n" + raw + "P5\n1 1\n255\n?",
      "P5\n3 2\n65535\n\x0A\x00\x23\x00\x20\x00\x00\x7F\x0D\x00\xFF\xFF"s,
  };
  for (const std::string& file : files) EXPECT_EQ(pixels_of(file), wanted) << file;
}

TEST_F(PgmTest, ABadFileIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no PGM image"},
      {"\x89PNG\r\n", "no PGM image"},
      {"P6\n1 1\n255\nabc", "in colour"},
      {"P5\n2 2", "ends where the level of white should be"},
      {"P5\n2 2\n255", "take 4 bytes, and it has 0"},
      {"P5\n16384 16384\n65535\nabc", "cut short"},
      {"P5\r\n2 1\r\n255\r\na", "cut short"},
      {"P5\r\n3 1\r\n255\r\na\r\nb", "copy it again as binary"},
      {"P5\n1 1\n15\na", "a pixel is 97"},
      {"P2\n0 2\n255\n", "image.pgm:2: error: the width cannot be '0'"},
      {"P2\n2 99999999999\n255\n", "the height cannot be"},
      {"P2\n2 1\n65536\n", "the level of white cannot be"},
      {"P2\n2 1\n255\n1\n256\n", "image.pgm:5: error: a pixel cannot be '256'"},
      {"P2\n2 1\n255\n1 2.5\n", "a pixel cannot be '2.5'"},
      {"P2\n2 1\n255\n1\n", "ends where a pixel should be"},
      {"P2\n2 1\n255\n1 2 3\n", "more than the 2 x 1 pixels"},
  };
  for (const auto& bad : cases) EXPECT_THAT(error_of([&] { pixels_of(bad.first); }), HasSubstr(bad.second));
  EXPECT_THAT(error_of([] { PgmFile("."); }), HasSubstr("cannot read the image"));
}

TEST(ScalingTest, AveragesWhenItShrinksAndRepeatsWhenItEnlarges) {
  const Plane image = {4, 2, {0, 10, 100, 100, 20, 30, 100, 200}};
  EXPECT_EQ(scaled(image, 4, 2), image);
  EXPECT_EQ(scaled(image, 2, 1), (Plane{2, 1, {15, 125}}));
  EXPECT_EQ(scaled({2, 1, {1, 2}}, 4, 2), (Plane{4, 2, {1, 1, 2, 2, 1, 1, 2, 2}}));
}

}  // namespace
}  // namespace vp
