#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <regex>
#include <string>

namespace vp {
namespace {

using Constants = std::map<std::string, std::uint64_t>;

/// Reads each line with `keyword`. It must match `form`, whose groups are the name, a prefix for hex, and the digits.
Constants read_constants(const std::string& path, const std::regex& keyword, const std::regex& form) {
  std::ifstream file(VP_SOURCE_DIR "/" + path);
  Constants constants;
  for (std::string line; std::getline(file, line);) {
    if (!std::regex_search(line, keyword)) continue;
    std::smatch match;
    if (std::regex_match(line, match, form)) {
      constants[match[1]] = std::stoull(match[3], nullptr, match[2].matched ? 16 : 10);
    } else {
      ADD_FAILURE() << path << " has a constant that is not a plain number: " << line;
    }
  }
  return constants;
}

TEST(PackageTest, EveryConstantEqualsThatOfTheCHeader) {
  const Constants package =
      read_constants("rtl/vp_pkg.sv", std::regex(R"(^\s*(localparam|parameter)\b)"),
                     std::regex(R"(\s*localparam int unsigned (\w+) = (32'h)?([0-9A-Fa-f]+);\s*(//.*)?)"));
  const Constants header = read_constants("firmware/sdk/include/vp/regs.h", std::regex(R"(^#define \w+ )"),
                                          std::regex(R"(#define (\w+) (0x)?([0-9A-Fa-f]+)\s*(//.*)?)"));
  ASSERT_FALSE(package.empty());
  for (const auto& [name, value] : package) {
    ASSERT_TRUE(header.contains(name)) << name << " is not in regs.h";
    EXPECT_EQ(value, header.at(name)) << name;
  }
}

}  // namespace
}  // namespace vp
