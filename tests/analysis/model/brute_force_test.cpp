// Random models, run by an interpreter that shares nothing with the library and lists every path.

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <random>
#include <tuple>

#include "tests/analysis/model/helpers.h"
#include "tests/analysis/model/reference_hull.h"

namespace vp::cone {
namespace {

constexpr int kRandomCounters = 5;
constexpr int kRandomBlocks = 5;
constexpr unsigned kSeeds = 300;

struct Statement {
  enum class Verb { kIncr, kNext, kDone, kSwitch, kIf } verb = Verb::kIncr;
  /// The counter, block, property or feature.
  int subject = 0;
  std::vector<std::vector<Statement>> arms{};
};
using Verb = Statement::Verb;

struct ListedPath {
  std::vector<int> increments;
  std::vector<std::string> decisions;
  std::map<int, std::size_t> decided;

  bool operator==(const ListedPath&) const = default;
  bool operator<(const ListedPath& other) const {
    return std::tie(decisions, increments) < std::tie(other.decisions, other.increments);
  }
};

class RandomModel {
 public:
  explicit RandomModel(unsigned seed) : random_(seed), features_{below(2) == 1, below(2) == 1} {
    // The increments that are jumped over fix the order of the counters.
    std::string text = "FEATURES { F0; F1; } FLOW { next b0; " + numbered("incr c@; ", kRandomCounters);
    for (int block = 0; block < kRandomBlocks; ++block) {
      blocks_.push_back(make_statements(block, 0));
      text += fmt::format("\nb{}: {}", block, text_of(blocks_.back()));
    }
    text += fmt::format("\nb{}: }}", kRandomBlocks);
    std::vector<std::string> on;
    for (std::size_t feature = 0; feature < features_.size(); ++feature) {
      if (features_[feature]) on.push_back(fmt::format("F{}", feature));
    }
    model = model_of(text, on);
    run_block(0, {});
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }

  static Signature signature_of(const ListedPath& path) {
    Signature signature(kRandomCounters);
    for (const int counter : path.increments) ++signature[counter];
    return signature;
  }

  std::set<Signature> signatures(const std::vector<bool>& measured = std::vector<bool>(kRandomCounters, true)) const {
    std::set<Signature> all;
    for (const ListedPath& path : paths) {
      Signature seen;
      for (int counter = 0; counter < kRandomCounters; ++counter) {
        if (measured[counter]) seen.push_back(signature_of(path)[counter]);
      }
      all.insert(seen);
    }
    return all;
  }

  Model model;
  std::vector<ListedPath> paths;

 private:
  std::vector<Statement> make_statements(int block, int depth) {
    std::vector<Statement> statements(1 + below(2));
    for (Statement& statement : statements) {
      const int roll = depth == 0 ? 9 + below(11) : below(depth < 3 ? 16 : 11);
      if (roll == 0) {
        statement = {Verb::kDone};
      } else if (roll == 1) {
        statement = {Verb::kNext, block + 1 + below(kRandomBlocks - block)};
      } else if (roll < 11) {
        statement = {Verb::kIncr, below(kRandomCounters)};
      } else {
        statement = roll == 11 ? Statement{Verb::kIf, below(2)} : Statement{Verb::kSwitch, below(6)};
        const int arms = statement.subject == 5 ? 3 : 2;
        for (int arm = 0; arm < arms; ++arm) statement.arms.push_back(make_statements(block, depth + 1));
      }
    }
    return statements;
  }

  static std::string text_of(const std::vector<Statement>& statements) {
    std::string text;
    for (const auto& [verb, subject, arms] : statements) {
      if (verb == Verb::kIncr) text += fmt::format("incr c{}; ", subject);
      if (verb == Verb::kNext) text += fmt::format("next b{}; ", subject);
      if (verb == Verb::kDone) text += "done; ";
      if (verb == Verb::kIf)
        text += fmt::format("if F{} {{ {}}} else {{ {}}}; ", subject, text_of(arms[0]), text_of(arms[1]));
      if (verb != Verb::kSwitch) continue;
      text += fmt::format("switch P{} {{ ", subject);
      for (std::size_t arm = 0; arm < arms.size(); ++arm) text += fmt::format("V{} => {}", arm, text_of(arms[arm]));
      text += "}; ";
    }
    return text;
  }

  void run_block(int block, const ListedPath& path) {
    if (block == kRandomBlocks) return paths.push_back(path);
    for (const ListedPath& longer : run(blocks_[block], path)) run_block(block + 1, longer);
  }

  /// The paths that come out at the end of the statements.
  std::vector<ListedPath> run(const std::vector<Statement>& statements, const ListedPath& start) {
    std::vector<ListedPath> open = {start};
    for (const Statement& statement : statements) {
      std::vector<ListedPath> next;
      for (const ListedPath& path : open) {
        for (ListedPath& longer : run(statement, path)) next.push_back(std::move(longer));
      }
      open = std::move(next);
    }
    return open;
  }

  std::vector<ListedPath> run(const Statement& statement, ListedPath path) {
    const auto& [verb, subject, arms] = statement;
    if (verb == Verb::kIncr) {
      path.increments.push_back(subject);
      return {path};
    }
    if (verb == Verb::kNext || verb == Verb::kDone) {
      run_block(verb == Verb::kNext ? subject : kRandomBlocks, path);
      return {};
    }
    if (verb == Verb::kIf) return run(arms[features_[subject] ? 0 : 1], path);
    if (path.decided.contains(subject)) return run(arms[path.decided[subject]], path);
    std::vector<ListedPath> branches;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      ListedPath branch = path;
      branch.decided[subject] = arm;
      branch.decisions.push_back(fmt::format("P{}=V{}", subject, arm));
      for (ListedPath& longer : run(arms[arm], branch)) branches.push_back(std::move(longer));
    }
    return branches;
  }

  std::mt19937 random_;
  std::vector<bool> features_;
  std::vector<std::vector<Statement>> blocks_;
};

void list_walks(const PathGraph& graph, std::uint32_t node, const ListedPath& path, std::multiset<ListedPath>& walks) {
  if (node == graph.nodes - 1) walks.insert(path);
  for (const PathGraph::Edge& edge : graph.edges) {
    if (edge.from != node) continue;
    ListedPath longer = path;
    if (!edge.decision.empty()) longer.decisions.push_back(edge.decision);
    for (const PathGraph::Increment& increment : edge.increments) longer.increments.push_back(increment.counter);
    list_walks(graph, edge.to, longer, walks);
  }
}

TEST(BruteForce, TheGraphHoldsEachPathOnceAndNoOther) {
  std::size_t most_paths = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomModel random(seed);
    const PathGraph& graph = random.model.graph;
    for (std::size_t index = 0; index < graph.edges.size(); ++index) {
      ASSERT_LT(graph.edges[index].from, graph.edges[index].to) << seed;
      ASSERT_TRUE(index == 0 || graph.edges[index - 1].from <= graph.edges[index].from) << seed;
    }
    for (ListedPath& path : random.paths) path.decided.clear();
    std::multiset<ListedPath> walks;
    list_walks(graph, 0, {}, walks);
    ASSERT_TRUE(walks == std::multiset(random.paths.begin(), random.paths.end())) << seed;
    ASSERT_EQ(signatures_of(random.model), random.signatures()) << seed;
    most_paths = std::max(most_paths, walks.size());
  }
  EXPECT_GT(most_paths, 50U);
}

TEST(BruteForce, BestPathsAndPiecesAreTheBestOfAll) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomModel random(seed);
    std::vector<double> weights(kRandomCounters);
    for (double& weight : weights) weight = random.below(11) - 6;
    std::map<std::vector<std::string>, Signature> by_decisions;
    double best = -1e9;
    double piece = 0;
    for (const ListedPath& path : random.paths) {
      const Signature& signature = by_decisions[path.decisions] = RandomModel::signature_of(path);
      best = std::max(best, std::inner_product(signature.begin(), signature.end(), weights.begin(), 0.0));
      for (auto first = path.increments.begin(); first != path.increments.end(); ++first) {
        double sum = 0;
        for (auto last = first; last != path.increments.end(); ++last) piece = std::max(piece, sum += weights[*last]);
      }
    }

    const BestPath<double> found = best_path(random.model, weights);
    ASSERT_EQ(found.value, best) << seed;
    ASSERT_EQ(std::inner_product(weights.begin(), weights.end(), found.signature.begin(), 0.0), best) << seed;
    ASSERT_EQ(by_decisions.at(decisions_along(random.model, found.edges)), found.signature) << seed;
    ASSERT_EQ(best_piece(random.model, weights), piece) << seed;

    const mpz_class huge = (mpz_class(1) << 100) + 1;
    Vector exact;
    for (const double weight : weights) exact.emplace_back(huge * mpz_class(weight));
    ASSERT_EQ(best_path(random.model, exact).value, huge * mpz_class(best)) << seed;
    ASSERT_EQ(best_piece(random.model, exact), huge * mpz_class(piece)) << seed;
  }
}

TEST(BruteForce, ConesAndTheirProjectionsAreThoseOfCddlib) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomModel random(seed);
    ASSERT_TRUE(constraints_of(random.model) == reference_hull(random.signatures(), kRandomCounters)) << seed;

    std::vector<bool> measured(kRandomCounters, true);
    for (int drop = 0; drop < 2; ++drop) measured[random.below(kRandomCounters)] = false;
    const Model seen = project(random.model, measured);
    ASSERT_TRUE(constraints_of(seen) == reference_hull(random.signatures(measured), seen.counters.size())) << seed;
  }
}

// The reference is put in the canonical form too, so that form is checked against the paths themselves.
TEST(BruteForce, CanonicalRowsAreCoprimeAndHoldOnEveryPath) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const RandomModel random(seed);
    const Constraints constraints = constraints_of(random.model);
    const auto least_product = [&random](const Vector& row) {
      mpz_class divisor;
      for (const mpz_class& coefficient : row) divisor = gcd(divisor, coefficient);
      EXPECT_EQ(divisor, 1);
      mpz_class least;
      for (const Signature& signature : random.signatures()) {
        const mpz_class product = std::inner_product(row.begin(), row.end(), signature.begin(), mpz_class());
        EXPECT_LE(product, 0);
        least = std::min(least, product);
      }
      return least;
    };
    for (const Vector& row : constraints.equalities) ASSERT_EQ(least_product(row), 0) << seed;
    for (const Vector& row : constraints.inequalities) ASSERT_LT(least_product(row), 0) << seed;
  }
}

TEST(BruteForce, CoefficientsBeyond64BitsAreExact) {
  std::mt19937 random(1);
  constexpr int kCounters = 12;
  std::string text = "FLOW { switch P { ";
  for (int arm = 0; arm < kCounters + 2; ++arm) {
    text += fmt::format("V{} => ", arm);
    for (int counter = 0; counter < kCounters; ++counter) {
      text += numbered(fmt::format("incr c{}; ", counter), static_cast<int>(1 + random() % 300));
    }
  }
  const Model model = model_of(text + "}; }");
  const Constraints constraints = constraints_of(model);
  EXPECT_FALSE(constraints.inequalities.back().front().fits_slong_p());
  EXPECT_TRUE(constraints == reference_hull(signatures_of(model), kCounters));
}

}  // namespace
}  // namespace vp::cone
