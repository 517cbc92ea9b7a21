#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "platform/report/cells.h"
#include "platform/report/summary.h"

namespace vp {

Table tasks_table(const Field& results) {
  const std::vector<std::string> figures = {"jobs",           "least_response", "mean_response",   "p99_response",
                                            "worst_response", "deadline",       "missed_deadlines"};
  const std::vector<Field> runs = results["runs"].members();
  std::vector<Table::Column> columns = {{"Task", kLeft}};
  if (runs.size() > 1) columns.insert(columns.begin(), {"Run", kLeft});
  for (const std::string& figure : figures) columns.push_back(column_of("tasks.*." + figure));
  Table table(std::move(columns));
  for (const Field& run : runs) {
    std::string label = run.key();
    for (const Field& task : run["tasks"].members()) {
      std::vector<std::string> row = {task.key()};
      if (runs.size() > 1) row.insert(row.begin(), std::exchange(label, ""));
      for (const std::string& figure : figures)
        row.push_back(task[figure] ? number(std::round(*task[figure].number())) : kNone);
      table.add_row(std::move(row));
    }
  }
  return table;
}

}  // namespace vp
