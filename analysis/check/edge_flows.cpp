#include "analysis/check/edge_flows.h"

#include <glpk.h>

#include <algorithm>
#include <map>
#include <memory>

namespace vp::cone {
namespace {

constexpr std::size_t kMostFlowEdges = 10'000;
/// From the basis that floating point found.
constexpr int kMostExactPivots = 1000;

}  // namespace

std::optional<EdgeFlows> find_edge_flows(const Model& model, const Vector& totals) {
  const PathGraph& graph = model.graph;
  const auto is_too_large = [](const mpz_class& total) { return total >= 0x1p53; };
  if (graph.edges.size() > kMostFlowEdges || std::ranges::any_of(totals, is_too_large)) return std::nullopt;

  const std::unique_ptr<glp_prob, decltype(&glp_delete_prob)> owner(glp_create_prob(), glp_delete_prob);
  glp_prob* const problem = owner.get();
  // GLPK counts from 1, and skips the first entry of each list.
  const auto add_column = [&](const std::vector<int>& rows, const std::vector<double>& values) {
    const int column = glp_add_cols(problem, 1);
    glp_set_col_bnds(problem, column, GLP_LO, 0, 0);
    glp_set_mat_col(problem, column, static_cast<int>(rows.size()) - 1, rows.data(), values.data());
    return column;
  };
  // A row for each counter, with a column for what no flow explains. Then what enters an inner node leaves it.
  const int counters = static_cast<int>(totals.size());
  const int nodes = static_cast<int>(graph.nodes);
  glp_add_rows(problem, counters + nodes);
  for (int row = 1; row <= counters; ++row) {
    glp_set_row_bnds(problem, row, GLP_FX, totals[row - 1].get_d(), 0);
    glp_set_obj_coef(problem, add_column({0, row}, {0, 1}), 1);
  }
  for (int node = 1; node + 1 < nodes; ++node) glp_set_row_bnds(problem, counters + 1 + node, GLP_FX, 0, 0);
  for (const PathGraph::Edge& edge : graph.edges) {
    std::vector<int> rows{0, counters + 1 + static_cast<int>(edge.from), counters + 1 + static_cast<int>(edge.to)};
    std::vector<double> values{0, -1, 1};
    std::map<std::uint32_t, double> amounts;
    for (const auto& [counter, amount] : edge.increments) amounts[counter] += static_cast<double>(amount);
    for (const auto& [counter, amount] : amounts) {
      rows.push_back(static_cast<int>(counter) + 1);
      values.push_back(amount);
    }
    add_column(rows, values);
  }

  glp_smcp settings;
  glp_init_smcp(&settings);
  settings.msg_lev = GLP_MSG_OFF;
  settings.it_lim = 10 * (glp_get_num_rows(problem) + glp_get_num_cols(problem));
  if (glp_simplex(problem, &settings) != 0) glp_std_basis(problem);
  settings.it_lim = kMostExactPivots;
  if (glp_exact(problem, &settings) != 0 || glp_get_status(problem) != GLP_OPT) return std::nullopt;

  EdgeFlows result{.give_totals = glp_get_obj_val(problem) == 0, .normal = {}};
  for (int row = 1; row <= counters; ++row) result.normal.push_back(glp_get_row_dual(problem, row));
  return result;
}

}  // namespace vp::cone
