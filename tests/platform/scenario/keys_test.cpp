#include "platform/scenario/keys.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::HasSubstr;

Value parse(std::string_view name, std::string_view text) { return require_key(name, {}).domain.parse(name, text, {}); }

TEST(Keys, EachDefaultIsInItsDomain) {
  for (const auto& [name, value] : key_values({})) EXPECT_EQ(find_key(name)->domain.check(name, value, {}), value);
}

TEST(Keys, NoTwoShareAField) {
  RunConfig config;
  std::set<Key::Field> fields;
  for (const Key& key : all_keys()) EXPECT_TRUE(fields.insert(key.field(config)).second) << key.name;
}

TEST(Keys, EachIntegerHoldsItsWholeRangeAndNoMore) {
  for (const Key& key : all_keys()) {
    const ValueSpec& domain = key.domain;
    if (domain.type != Type::kInteger && domain.type != Type::kPowerOfTwo) continue;
    SCOPED_TRACE(key.name);
    for (const std::int64_t end : {domain.min, domain.max}) {
      RunConfig config;
      config.soc.cores = VP_MAX_CORES;
      key.set(config, parse(key.name, std::to_string(end)));
      EXPECT_THAT(key_values(config), testing::Contains(std::pair(key.name, Value(end))));
    }
    EXPECT_THROW(parse(key.name, std::to_string(domain.min - 1)), InputError);
    EXPECT_THROW(parse(key.name, std::to_string(static_cast<std::uint64_t>(domain.max) + 1)), InputError);
  }
}

TEST(Keys, ReadTheUsualSpellings) {
  for (const char* text : {"4000", "4_000", "4e3", "0xFA0", " +4000 ", "04000", "\"4000\""}) {
    EXPECT_EQ(parse("regulator.period", text), Value(std::int64_t{4000})) << text;
  }
  EXPECT_EQ(parse("core1.share", "12.5"), Value(12.5));
  EXPECT_EQ(parse("core1.share", "25"), Value(25.0));
  EXPECT_EQ(parse("sim.sleep", "False"), Value(false));
  EXPECT_EQ(parse("core1.program", "MM_rw"), Value(std::string("mm_rw")));
  EXPECT_EQ(parse("core1.program", "'My Prog.c'"), Value(std::string("My Prog.c")));
  EXPECT_EQ(parse("core1.ways", "[3, 1]"), Value(Ways{1, 3}));
  EXPECT_EQ(parse("core1.ways", "12-14,0"), Value(Ways{0, 12, 13, 14}));
  EXPECT_EQ(parse("core1.ways", "all"), Value(Ways{}));
}

TEST(Keys, RefuseWhatIsWrongOrAmbiguous) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"core0.share", "0"},        {"core0.share", "100.1"},
      {"core0.share", "nan"},      {"core0.share", "12,5"},
      {"regulator.period", "1.5"}, {"regulator.period", "4,000"},
      {"regulator.period", ""},    {"max_cycles", "inf"},
      {"llc.sets", "1000"},        {"disparity.window", "5"},
      {"stressor.mm_bytes", "65"}, {"sim.sleep", "1"},
      {"core0.ways", "4"},         {"core0.ways", "[16]"},
      {"core0.ways", "3-1"},       {"core0.ways", "0-4294967295"},
      {"core0.program", ""}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { parse(bad.first, bad.second); }), HasSubstr(fmt::format("{} cannot be", bad.first)))
        << bad.second;
  }
}

}  // namespace
}  // namespace vp
