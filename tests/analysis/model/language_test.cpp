#include "analysis/model/draw.h"
#include "tests/analysis/model/helpers.h"
#include "tests/common/scratch_folder.h"

namespace vp::cone {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string error_in(std::string_view text) {
  return error_of([text] { model_of(text); });
}

std::vector<std::string> warnings_in(std::string_view text, const std::vector<std::string>& defines = {}) {
  const Family family = parse_family(text, "model.fdl", defines);
  return lint(family, instantiate(family));
}

TEST(Fdl, AnErrorHasLineColumnAndCaret) {
  EXPECT_EQ(error_in("FLOW {\n  next finsh;\nfinish: done; }"),
            "model.fdl:2:8: error: unknown label 'finsh'\n"
            "    2 |   next finsh;\n"
            "      |        ^~~~~\n"
            "  hint: did you mean 'finish'?\n");
}

TEST(Fdl, EachMistakeIsNamedWhereItIs) {
  const std::vector<std::pair<std::string_view, std::string_view>> mistakes = {
      {"# Nothing.", "model.fdl: error: the file has no FLOW block"},
      {"flow { }", ":1:1: error: unknown block 'flow'"},
      {"FLOW { } FLOW { }", ":1:10: error: there is a second FLOW block"},
      {"FLOW { };", ":1:9: error: unexpected ';' after a block"},
      {"FLOW { incr a\n done; }", ":1:14: error: expected ';' after 'a'"},
      {"FLOW { switch P { A => pass; } }", ":1:31: error: expected ';' after '}'"},
      {"FLOW { incr a;", ":1:6: error: this '{' is never closed"},
      {"FLOW { incr", ":1:12: error: expected a counter, but the file ends"},
      {"FLOW { inc a; }", ":1:8: error: unknown statement 'inc'"},
      {"FLOW { incr \xC3\xA9; }", ":1:13: error: unexpected character '\xC3\xA9'"},
      {"FLOW { do a.b; }", ":1:11: error: 'a.b' cannot be an action"},
      {"FLOW { switch P { }; }", ":1:19: error: expected an arm"},
      {"FLOW { switch P { A => B => pass; }; }", ":1:19: error: the arm 'A' is empty"},
      {"FLOW { switch P { A => pass; A => pass; }; }", ":1:30: error: the switch has two arms for 'A'"},
      {"FLOW { A => pass; }", ":1:8: error: this arm is outside any switch"},
      {"FLOW { a: pass; a: pass; }", ":1:17: error: the label 'a' is defined twice"},
      {"FLOW { a: incr x; next a; }", ":1:24: error: this jump closes a loop"},
      {"FLOW { next b; a: pass; b: next a; }", ":1:33: error: this jump closes a loop"},
      {"COUNTER_GROUPS { t : a, t; } FLOW { }", ":1:25: error: 't' is in this group already"},
      {"FLOW { if X { pass; }; }", ":1:11: error: unknown feature 'X'"},
      {"FEATURES { X; x; } FLOW { }", ":1:15: error: the feature 'x' is declared twice"},
      {"FEATURES { X; } FLOW { switch P { A if X => pass; }; }",
       ":1:31: error: with these features, the switch on 'P' has no arm"},
      {"FLOW { ifdef(`X', `incr a; }", ":1:19: error: this quote is never closed"},
      {"syscmd(`true') FLOW { }", "of m4, only ifdef and dnl are understood"},
  };
  for (const auto& [text, message] : mistakes) EXPECT_THAT(error_in(text), HasSubstr(std::string(message)));
}

TEST(Fdl, ADecidedValueWithNoArmShowsThePathThere) {
  EXPECT_THAT(
      error_in("FLOW { switch Q { X => pass; }; switch P { A => pass; B => pass; }; switch P { A => pass; }; }"),
      AllOf(HasSubstr("no arm for 'B'"), HasSubstr("the path here is Q=X, P=B")));
}

TEST(Fdl, TwoSwitchesOnAPropertyMayListDifferentValues) {
  const Model model = model_of("FLOW { switch P { A => pass; B => done; }; switch P { A => incr a; C => incr c; }; }");
  EXPECT_THAT(signatures_of(model), ElementsAre(Signature{0, 0}, Signature{1, 0}));
}

TEST(Fdl, NoWordIsReserved) {
  const Model model = model_of("FLOW { switch if { do => do if; if => next done; }; if: incr if; done: incr dnl; }");
  EXPECT_THAT(signatures_of(model), ElementsAre(Signature{0, 1}, Signature{1, 1}));
}

TEST(Fdl, BlocksComeInAnyOrderAndJumpsMayGoBack) {
  const Model model = model_of("FLOW { next b; a: incr dTLB-loads; done; b: next a; } ACTIONS { Unused; }");
  EXPECT_THAT(constraint_texts(model), ElementsAre("0 <= dTLB-loads"));
}

TEST(Fdl, FeaturesChooseStatementsAndArms) {
  constexpr std::string_view kText = R"(FEATURES { X; Y; }
      FLOW { switch P { A => pass; B if Y => incr b; done; };
             if X and not Y or Y and not X { incr odd; } else { incr even; }; })";
  EXPECT_THAT(signatures_of(model_of(kText)), ElementsAre(Signature{0, 0, 1}));
  EXPECT_THAT(signatures_of(model_of(kText, {"x"})), ElementsAre(Signature{0, 1, 0}));
  EXPECT_THAT(signatures_of(model_of(kText, {"Y"})), ElementsAre(Signature{0, 1, 0}, Signature{1, 0, 0}));
  EXPECT_THAT(signatures_of(model_of(kText, {"X", "Y"})), ElementsAre(Signature{0, 0, 1}, Signature{1, 0, 0}));
  EXPECT_THAT(error_of([&] { model_of(kText, {"Z"}); }), HasSubstr("its features are: X, Y"));
}

TEST(Macros, IfdefKeepsOneOfItsTexts) {
  constexpr std::string_view kText = R"(dnl It's m4's comment.
      FLOW { # ifdef(`IN_A_COMMENT',
        ifdef(`A',`
          incr a;  # Don't stop at `this'.
          ifdef(`B', `incr both;')', `incr neither;')
      })";
  const auto counters = [&](const std::vector<std::string>& defines) {
    return parse_family(kText, "m.fdlm4", defines).counters;
  };
  EXPECT_THAT(counters({}), ElementsAre("neither"));
  EXPECT_THAT(counters({"B"}), ElementsAre("neither"));
  EXPECT_THAT(counters({"A"}), ElementsAre("a"));
  EXPECT_THAT(counters({"A", "B=1"}), ElementsAre("a", "both"));
}

TEST(Macros, LeaveLinesAndColumnsAsTheyAre) {
  EXPECT_THAT(error_in("FLOW { ifdef(`A',`\nincr a;\n') oops; }"), HasSubstr(":3:4: error: unknown statement 'oops'"));
}

using ModelFile = InScratchFolder;

TEST_F(ModelFile, MayHaveAByteOrderMarkAndCarriageReturns) {
  write("m.fdl", "\xEF\xBB\xBF# A comment\r\nFLOW {\r\n\xC2\xA0incr a;\r\n}\r\n");
  EXPECT_THAT(load_family("m.fdl").counters, ElementsAre("a"));
}

TEST_F(ModelFile, EndsAt16Mib) {
  write("m.fdl", "FLOW { }" + std::string(16 << 20, ' '));
  EXPECT_THAT(error_of([] { load_family("m.fdl"); }), HasSubstr("limit of 16 MiB"));
}

TEST(Lint, IsSilentOnASoundModel) {
  EXPECT_THAT(warnings_in(kWriteBackCache), IsEmpty());
  EXPECT_THAT(warnings_in("FEATURES { X; } FLOW { if X { next a; }; done; a: incr a; unused: done; }"), IsEmpty());
}

TEST(Lint, WarnsOnceOfEachMistake) {
  const std::vector<std::pair<std::string_view, std::string_view>> mistakes = {
      {"FLOW { switch Hit { Yes => done; No => pass; }; switch Hit { Yes => incr a; No => pass; }; }",
       ":1:62: warning: the arm 'Yes' is unreachable"},
      {"FLOW { done; a: incr a; incr b; }", ":1:14: warning: the label 'a' is unreachable"},
      {"FLOW { done; incr a; incr b; }", ":1:19: warning: this statement is unreachable"},
      {"COUNTER_GROUPS { t : a; } FLOW { incr t; switch P { A => incr a; B => pass; }; }",
       "the total is more than its parts on the path P=B"},
      {"COUNTER_GROUPS { t : a, x; } FLOW { incr t; incr a; incr a; }", "the total is less than its parts"},
      {"ACTIONS { Fill; } FLOW { do Fil; do Fil; }", "the action 'Fil' is not in ACTIONS"},
      {"FLOW { switch Tag { A => pass; }; switch tag { A => pass; }; }",
       "'tag' and 'Tag' are two different properties"},
      {"FLOW { incr a; incr A; }", "'A' and 'a' are two different counters"},
      {"FEATURES { X; } FLOW { }", "the feature 'X' changes nothing"},
  };
  for (const auto& [text, message] : mistakes)
    EXPECT_THAT(warnings_in(text), ElementsAre(HasSubstr(std::string(message))));
  EXPECT_THAT(warnings_in("FLOW { }", {"PSC"}),
              ElementsAre("model.fdl: warning: no ifdef asks for 'PSC'\n  hint: check the name after -D; to turn a "
                          "feature on, use --feature\n"));
}

TEST(Lint, StopsAtTwentyWarnings) {
  EXPECT_EQ(warnings_in("FLOW { done; " + numbered("a@: done;", 100) + "}").size(), 21U);
}

TEST(Draw, ShowsConditionsForAFamilyAndResolvesThemForAMember) {
  const Family family = parse_family(R"(FEATURES { X; Y; } COUNTER_GROUPS { t : silent; }
      FLOW { incr t; if X { do Act; }; switch P { A => pass; B if not X or Y => incr b; }; })");
  EXPECT_THAT(draw_family(family).dot,
              AllOf(HasSubstr("\"if X\""), HasSubstr("B if not X or Y"), Not(HasSubstr("silent"))));
  EXPECT_EQ(draw_family(family).nodes, 6U);
  EXPECT_THAT(draw_member(family, {"X"}).dot,
              AllOf(HasSubstr("\"Act\""), Not(HasSubstr("if ")), Not(HasSubstr("\"b\""))));
}

}  // namespace
}  // namespace vp::cone
