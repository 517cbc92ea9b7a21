#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analysis/model/family.h"
#include "analysis/model/flow.h"
#include "analysis/model/groups.h"
#include "analysis/model/lexer.h"
#include "analysis/model/macros.h"
#include "common/suggest.h"
#include "common/text.h"
#include "common/text_file.h"

namespace vp::cone {
namespace {

constexpr const char* kFileForm = "a model is FLOW { ... }, after any of FEATURES, ACTIONS and COUNTER_GROUPS";
constexpr const char* kStatementForms = "the statements are do, incr, next, pass, done, switch and if";
constexpr const char* kSwitchForm = "write switch Property { Value => statements ... };";
constexpr const char* kIfForm = "write if Feature { statements }; or if Feature { ... } else { ... };";

class Parser {
 public:
  Parser(const std::shared_ptr<const SourceFile>& file, std::string_view text) : lexer_(file, text) {
    flow_.file = file;
    family_.name = file->path;
  }

  Family run(std::vector<std::string> unused_defines) && {
    while (!lexer_.peek().text.empty()) parse_block();
    if (!blocks_.contains("FLOW")) Origin{.file = flow_.file}.fail("the file has no FLOW block", kFileForm);
    resolve_jumps();
    flow_.sort_steps();
    count_silent_members(flow_, family_.groups, family_.counters.size());
    flow_.unused_defines = std::move(unused_defines);
    family_.flow = std::make_shared<const Flow>(std::move(flow_));
    return std::move(family_);
  }

 private:
  using Kind = Flow::Kind;
  using Indices = std::unordered_map<std::string_view, std::uint32_t>;

  // Tokens.

  [[noreturn]] void fail(const Token& token, const std::string& cause, std::string hint) const {
    flow_.origin(token.where).fail(cause, std::move(hint));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted, std::string hint) const {
    const Token& found = lexer_.peek();
    if (found.text.empty()) fail_after_last(fmt::format("expected {}, but the file ends", wanted), std::move(hint));
    fail(found, fmt::format("expected {}, found {}", wanted, in_quotes(found.text)), std::move(hint));
  }

  [[noreturn]] void fail_after_last(const std::string& cause, std::string hint) const {
    const Span last = lexer_.last_taken().where;
    flow_.origin({last.offset + last.length, 0}).fail(cause, std::move(hint));
  }

  bool accept(std::string_view text) {
    if (lexer_.peek().text != text) return false;
    lexer_.take();
    return true;
  }

  void expect(std::string_view text, const char* hint) {
    if (!accept(text)) fail_expecting(in_quotes(text), hint);
  }

  void expect_semicolon() {
    if (accept(";")) return;
    const std::string_view last = lexer_.last_taken().text;
    fail_after_last("expected ';' after " + in_quotes(last),
                    last == "}" ? "a switch or an if ends in '};'" : "end each statement and declaration with ';'");
  }

  bool accept_closing(const Token& opening) {
    if (lexer_.peek().text.empty()) fail(opening, "this '{' is never closed", "add the missing '}'");
    return accept("}");
  }

  Token take_opening(const char* hint) {
    expect("{", hint);
    return lexer_.last_taken();
  }

  Token take_name(std::string_view what) {
    if (!lexer_.peek().is_word()) fail_expecting(what, "a name has letters, digits and '_'");
    const Token name = lexer_.take();
    if (name.text.find_first_of(".-") != std::string_view::npos) {
      fail(name, fmt::format("{} cannot be {}", in_quotes(name.text), what),
           "a name has letters, digits and '_'; only a counter may have '.' and '-'");
    }
    return name;
  }

  static std::uint32_t intern(std::string_view text, Indices& indices, std::vector<std::string>& texts) {
    const auto [entry, is_new] = indices.try_emplace(text, texts.size());
    if (is_new) texts.emplace_back(text);
    return entry->second;
  }
  std::uint32_t name_index(const Token& name) { return intern(name.text, names_, flow_.names); }

  std::uint32_t take_counter() {
    if (!lexer_.peek().is_word()) fail_expecting("a counter", "a counter has letters, digits, '_', '.' and '-'");
    const Token name = lexer_.take();
    const std::uint32_t index = intern(name.text, counters_, family_.counters);
    if (index >= kMaxCounters) {
      fail(name, fmt::format("the model has more than the limit of {} counters", kMaxCounters),
           "split it, or leave out the counters that you do not measure");
    }
    return index;
  }

  // A word that is no number is more likely the next statement, after a missing ';'.
  std::int32_t take_amount() {
    if (lexer_.peek().text.find_first_of("-.0123456789") != 0) return 1;
    const Token number = lexer_.take();
    const char* const last = number.text.data() + number.text.size();
    std::int32_t amount = 0;
    if (std::from_chars(number.text.data(), last, amount).ptr != last || amount < 1 || amount > kMaxIncrement) {
      fail(number, "a counter cannot rise by " + in_quotes(number.text),
           fmt::format("write a whole number from 1 to the limit of {}, in plain digits", with_commas(kMaxIncrement)));
    }
    return amount;
  }

  // Blocks.

  void parse_block() {
    static const std::vector<std::string> kBlocks = {"FEATURES", "ACTIONS", "COUNTER_GROUPS", "FLOW"};
    const Token keyword = lexer_.peek();
    if (keyword.text == ";") fail(keyword, "unexpected ';' after a block", "only a switch or an if ends in '};'");
    if (std::find(kBlocks.begin(), kBlocks.end(), keyword.text) == kBlocks.end()) {
      const bool is_block = keyword.is_word() && lexer_.peek(1).text == "{";
      if (is_block) fail(keyword, "unknown block " + in_quotes(keyword.text), did_you_mean(keyword.text, kBlocks));
      if (lexer_.peek(1).text == "(") lexer_.take();  // Lets the lexer explain that this is m4.
      fail_expecting("a block", kFileForm);
    }
    if (!blocks_.insert(keyword.text).second) {
      fail(keyword, fmt::format("there is a second {} block", keyword.text), "merge the two");
    }
    lexer_.take();
    if (keyword.text == "FLOW") {
      parse_braced_statements(0, kFileForm);
      add_step({.kind = Kind::kDone, .written = false});
      return;
    }
    for (const Token opening = take_opening(kFileForm); !accept_closing(opening); expect_semicolon()) {
      if (keyword.text == "FEATURES") parse_feature();
      if (keyword.text == "ACTIONS") flow_.declared_actions.push_back(name_index(take_name("an action")));
      if (keyword.text == "COUNTER_GROUPS") parse_group();
    }
  }

  void parse_feature() {
    const Token name = take_name("a feature");
    if (name.text == "not") fail(name, "'not' cannot be a feature", "choose another name");
    if (!lower_case_features_.insert(lower_case(name.text)).second) {
      fail(name, fmt::format("the feature {} is declared twice", in_quotes(name.text)),
           "features must differ in more than letter case");
    }
    intern(name.text, features_, family_.features);
    flow_.feature_spans.push_back(name.where);
  }

  void parse_group() {
    constexpr const char* kGroupForm = "write total : part, part; with each counter once";
    if (family_.groups.size() == kMaxGroups) {
      fail(lexer_.peek(),
           fmt::format("the model has more than the limit of {} counter groups", with_commas(kMaxGroups)),
           "drop the groups that follow from others");
    }
    CounterGroup group{.total = take_counter(), .parts = {}};
    flow_.group_spans.push_back(lexer_.last_taken().where);
    expect(":", kGroupForm);
    do {
      const std::uint32_t part = take_counter();
      if (part == group.total || std::find(group.parts.begin(), group.parts.end(), part) != group.parts.end()) {
        fail(lexer_.last_taken(), in_quotes(family_.counters[part]) + " is in this group already", kGroupForm);
      }
      group.parts.push_back(part);
    } while (accept(","));
    family_.groups.push_back(std::move(group));
  }

  // Statements. Each step falls through to the one that is added next, unless it is told otherwise.

  std::uint32_t next_index() const { return static_cast<std::uint32_t>(flow_.steps.size()); }

  std::uint32_t add_step(Flow::Step step) {
    step.next = next_index() + 1;
    flow_.steps.push_back(step);
    return step.next - 1;
  }

  void parse_braced_statements(std::size_t depth, const char* hint) {
    for (const Token opening = take_opening(hint); !accept_closing(opening);) parse_statement(depth);
  }

  void parse_statement(std::size_t depth) {
    const Token keyword = lexer_.peek();
    if (!keyword.is_word()) fail_expecting("a statement", kStatementForms);
    if (lexer_.peek(1).text == ":") return parse_label();
    if (lexer_.peek(1).text == "=>") fail(keyword, "this arm is outside any switch", "check the braces above it");
    lexer_.take();
    if (keyword.text == "do") {
      const Token action = take_name("an action");
      add_step({.kind = Kind::kAction, .subject = name_index(action), .where = action.where});
    } else if (keyword.text == "incr") {
      const std::uint32_t counter = take_counter();
      const Span where = lexer_.last_taken().where;
      add_step({.kind = Kind::kIncrement, .amount = take_amount(), .subject = counter, .where = where});
    } else if (keyword.text == "next") {
      const Token label = take_name("a label");
      jumps_.emplace_back(add_step({.where = label.where}), label);
    } else if (keyword.text == "pass" || keyword.text == "done") {
      add_step({.kind = keyword.text == "pass" ? Kind::kPass : Kind::kDone, .where = keyword.where});
    } else if (keyword.text == "switch" || keyword.text == "if") {
      if (depth == kMaxNesting) {
        fail(keyword, fmt::format("nesting is deeper than the limit of {} levels", kMaxNesting),
             "move the inner part to a label, and go there with 'next'");
      }
      keyword.text == "if" ? parse_if(keyword, depth + 1) : parse_switch(depth + 1);
    } else {
      flow_.origin(keyword.where)
          .fail("unknown statement " + in_quotes(keyword.text),
                keyword.text == "else"
                    ? kIfForm
                    : did_you_mean(keyword.text, {"do", "incr", "next", "pass", "done", "switch", "if"}),
                {kStatementForms});
    }
    expect_semicolon();
  }

  void parse_label() {
    const Token name = take_name("a label");
    lexer_.take();
    const auto [entry, is_new] = labels_.try_emplace(name.text, flow_.labels.size());
    if (!is_new) {
      fail(name, fmt::format("the label {} is defined twice", in_quotes(name.text)),
           fmt::format("rename this one or the one on line {}", flow_.origin(flow_.labels[entry->second].where).line));
    }
    flow_.labels.push_back({.name = name_index(name), .step = next_index(), .where = name.where});
  }

  bool at_arm() const {
    if (!lexer_.peek().is_word()) return false;
    // In `do if;` and `switch if {`, "if" is only a name.
    return lexer_.peek(1).text == "=>" || (lexer_.peek(1).text == "if" && lexer_.peek(2).is_word());
  }

  void parse_switch(std::size_t depth) {
    const Token property = take_name("a property");
    const std::uint32_t step =
        add_step({.kind = Kind::kSwitch, .subject = name_index(property), .where = property.where});
    const Token opening = take_opening(kSwitchForm);
    std::vector<Flow::Arm> arms;
    std::vector<std::uint32_t> exits;
    std::unordered_set<std::string_view> values;
    do {
      if (!lexer_.peek().is_word()) fail_expecting("an arm", kSwitchForm);
      const Token value = take_name("a value");
      if (!values.insert(value.text).second) {
        fail(value, fmt::format("the switch has two arms for {}", in_quotes(value.text)), "merge or rename them");
      }
      arms.push_back({.value = name_index(value), .target = next_index(), .where = value.where});
      if (accept("if")) arms.back().condition = parse_condition();
      expect("=>", kSwitchForm);
      if (at_arm() || lexer_.peek().text == "}") {
        fail(value, fmt::format("the arm {} is empty", in_quotes(value.text)),
             "arms do not fall into each other: write 'pass;' to do nothing");
      }
      while (!at_arm() && lexer_.peek().text != "}" && !lexer_.peek().text.empty()) parse_statement(depth);
      exits.push_back(add_step({.written = false}));
    } while (!accept_closing(opening));
    join_arms(step, std::move(arms), exits);
  }

  void parse_if(const Token& keyword, std::size_t depth) {
    const std::uint32_t step = add_step({.kind = Kind::kIf, .where = keyword.where});
    std::vector<Flow::Arm> arms = {{.target = next_index(), .condition = parse_condition()}};
    parse_braced_statements(depth, kIfForm);
    const std::uint32_t exit = add_step({.written = false});
    arms.push_back({.target = next_index()});
    if (accept("else")) parse_braced_statements(depth, kIfForm);
    join_arms(step, std::move(arms), {exit});
  }

  void join_arms(std::uint32_t step, std::vector<Flow::Arm> arms, const std::vector<std::uint32_t>& exits) {
    for (const std::uint32_t exit : exits) flow_.steps[exit].next = next_index();
    flow_.steps[step].first_arm = static_cast<std::uint32_t>(flow_.arms.size());
    flow_.steps[step].arm_count = static_cast<std::uint32_t>(arms.size());
    std::move(arms.begin(), arms.end(), std::back_inserter(flow_.arms));
  }

  Condition parse_condition() {
    Condition condition;
    do {
      std::vector<Condition::Term>& terms = condition.alternatives.emplace_back();
      do {
        const bool on = !accept("not");
        const Token name = take_name("a feature");
        const auto feature = features_.find(name.text);
        if (feature == features_.end()) {
          fail(name, "unknown feature " + in_quotes(name.text),
               features_.empty() ? "declare it before FLOW, in FEATURES { ... }; to branch on a property, use switch"
                                 : did_you_mean(name.text, family_.features));
        }
        terms.push_back({feature->second, on});
      } while (accept("and"));
    } while (accept("or"));
    return condition;
  }

  void resolve_jumps() {
    for (const auto& [step, name] : jumps_) {
      const auto label = labels_.find(name.text);
      if (label == labels_.end()) {
        std::vector<std::string> known;
        for (const Flow::Label& each : flow_.labels) known.push_back(flow_.names[each.name]);
        fail(name, "unknown label " + in_quotes(name.text),
             known.empty() ? "put the label and a ':' before the statement to go to" : did_you_mean(name.text, known));
      }
      flow_.steps[step].next = flow_.labels[label->second].step;
    }
  }

  Lexer lexer_;
  Family family_;
  Flow flow_;
  Indices names_;
  Indices counters_;
  Indices features_;
  Indices labels_;
  std::unordered_set<std::string> lower_case_features_;
  std::unordered_set<std::string_view> blocks_;
  std::vector<std::pair<std::uint32_t, Token>> jumps_;
};

}  // namespace

Family parse_family(std::string_view text, const std::string& name, const std::vector<std::string>& defines) {
  const auto file = std::make_shared<const SourceFile>(SourceFile{name, std::string(text)});
  Expansion expansion = expand_macros(file, defines);
  return Parser(file, expansion.text).run(std::move(expansion.unused_defines));
}

Family load_family(const std::filesystem::path& path, const std::vector<std::string>& defines) {
  return parse_family(read_text_file(path), path.string(), defines);
}

}  // namespace vp::cone
