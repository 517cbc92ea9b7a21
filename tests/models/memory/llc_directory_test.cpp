#include "models/memory/llc_directory.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>

namespace vp {
namespace {

constexpr LlcConfig kOneSet = {.ways = 16, .sets = 1};
constexpr std::uint32_t kOnlyWays4To7 = 0xFF0F;

Address line(unsigned number) { return 0x8000'0000 + Address{number} * kLlcLineBytes; }

/// Tree pseudo-LRU told another way: from each range of ways, go to the half whose latest use is older.
unsigned oldest_by_halves(const std::array<unsigned, 16>& last_use, unsigned first, unsigned count) {
  if (count == 1) return first;
  const auto latest = [&](unsigned from) { return *std::max_element(&last_use[from], &last_use[from] + count / 2); };
  return oldest_by_halves(last_use, latest(first) < latest(first + count / 2) ? first : first + count / 2, count / 2);
}

RC_GTEST_PROP(LlcDirectoryTest, EvictsAsTreePseudoLruDoes, ()) {
  LlcDirectory directory(kOneSet);
  std::array<unsigned, 16> last_use{};
  std::map<unsigned, std::pair<unsigned, bool>> held;  // By way: the line, and whether it is dirty.
  unsigned time = 0;
  for (unsigned number = 0; number < 16; ++number) {
    const unsigned way = directory.access(line(number), false, 0).way;
    held[way] = {number, false};
    last_use[way] = ++time;
  }
  RC_ASSERT(held.size() == 16U);

  for (const unsigned number :
       *rc::gen::container<std::vector<unsigned>>(200, rc::gen::resize(100, rc::gen::inRange(0U, 24U)))) {
    const bool write = ++time % 3 == 0;
    const auto holder = std::ranges::find_if(held, [&](const auto& entry) { return entry.second.first == number; });
    const unsigned way = holder != held.end() ? holder->first : oldest_by_halves(last_use, 0, 16);
    const LlcDirectory::Placement placement = directory.access(line(number), write, 0);
    RC_ASSERT(placement.hit == (holder != held.end()));
    RC_ASSERT(placement.way == way);
    RC_ASSERT(placement.evict == (!placement.hit && held[way].second));
    if (placement.evict) RC_ASSERT(placement.victim == line(held[way].first));
    held[way] = {number, write || (placement.hit && held[way].second)};
    last_use[way] = time;
  }
}

RC_GTEST_PROP(LlcDirectoryTest, NeverAllocatesInAForbiddenWay, (std::uint16_t forbidden)) {
  RC_PRE(forbidden != 0xFFFF);
  LlcDirectory directory(kOneSet);
  for (unsigned number = 0; number < 64; ++number) {
    RC_ASSERT((forbidden >> directory.access(line(number), false, forbidden).way & 1) == 0);
  }
}

TEST(LlcDirectoryTest, APartitionKeepsItsLinesWhateverTheOthersDo) {
  LlcDirectory directory(kOneSet);
  std::set<unsigned> ways;
  for (unsigned number = 0; number < 4; ++number) ways.insert(directory.access(line(number), false, kOnlyWays4To7).way);
  EXPECT_EQ(ways, (std::set<unsigned>{4, 5, 6, 7}));

  for (unsigned number = 100; number < 200; ++number) directory.access(line(number), true, ~kOnlyWays4To7);
  for (unsigned number = 0; number < 4; ++number) EXPECT_TRUE(directory.access(line(number), false, kOnlyWays4To7).hit);
}

TEST(LlcDirectoryTest, ServesAHitFromAForbiddenWay) {
  LlcDirectory directory(kOneSet);
  directory.access(line(1), false, kOnlyWays4To7);
  EXPECT_TRUE(directory.access(line(1), false, ~kOnlyWays4To7).hit);
}

}  // namespace
}  // namespace vp
