#include "analysis/model/draw.h"
#include "analysis/model/paths.h"
#include "common/input_error.h"
#include "tests/analysis/model/helpers.h"

namespace vp::cone {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Amounts, MeanAsManyIncrementsOfOne) {
  const auto model_with = [](const std::string& bytes, const std::string& read) {
    return model_of("COUNTER_GROUPS { bytes : read, x, y; all : bytes, n; } FLOW { incr n; " + bytes +
                    " switch S { A => " + read + " B => pass; }; }");
  };
  const Model weighted = model_with("incr bytes 200;", "incr read 130;");
  const Model spelled_out = model_with(numbered("incr bytes;", 200), numbered("incr read;", 130));
  EXPECT_EQ(signatures_of(weighted), signatures_of(spelled_out));
  EXPECT_EQ(constraint_texts(weighted), constraint_texts(spelled_out));
}

TEST(Amounts, ReachConstraintsAndTheAllowanceInFlight) {
  const Model model = model_of("FLOW { incr pages; do Walk; incr bytes 1073741824; }");
  EXPECT_THAT(constraint_texts(model), testing::Contains(HasSubstr("1073741824 * pages")));
  EXPECT_EQ(best_piece(model, Vector{-1'073'741'824, 1}), 1'073'741'824);
}

TEST(Amounts, AreLintedAndDrawn) {
  const auto warnings = [](const std::string& amount) {
    const Family family =
        parse_family("COUNTER_GROUPS { t : a, b; } FLOW { incr t 64; incr a 8; incr b " + amount + "; }");
    return lint(family, instantiate(family));
  };
  EXPECT_THAT(warnings("56"), testing::IsEmpty());
  EXPECT_THAT(warnings("55"), ElementsAre(HasSubstr("the total is more than its parts")));
  EXPECT_THAT(draw_family(parse_family("FLOW { incr bytes 64; }")).dot, HasSubstr("\"bytes +64\""));
}

TEST(Amounts, AreWholeAndWithinTheLimit) {
  for (const std::string amount : {"0", "-1", "1.5", "0x40", "1073741825", "99999999999999999999"}) {
    EXPECT_THAT([&] { parse_family("FLOW { incr a " + amount + "; }"); },
                testing::ThrowsMessage<InputError>(HasSubstr("cannot rise by '" + amount)));
  }
}

}  // namespace
}  // namespace vp::cone
