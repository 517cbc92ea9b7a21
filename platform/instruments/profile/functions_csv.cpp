#include "platform/instruments/profile/functions_csv.h"

#include <fmt/format.h>

#include "common/csv.h"
#include "common/output_file.h"

namespace vp {

void write_functions(const ProfilePlan& plan, const FunctionResults& results, const std::filesystem::path& path,
                     bool with_truth) {
  OutputFile csv(path);
  csv.write("function,calls");
  for (const EventField& field : kEventFields) csv.write(fmt::format(",{}", field.name));
  csv.write(",short_calls,unfinished_calls,true_calls");
  for (const EventField& field : kEventFields) csv.write(fmt::format(",true_{}", field.name));
  csv.write(",partial");
  for (const ProfilePlan::Function& function : plan.functions) {
    const FunctionResult& result = results.at(function.shape.name);
    csv.write(fmt::format("\n{},{}", csv_text(function.shape.name), result.measured.calls));
    for (const EventField& field : kEventFields) csv.write(fmt::format(",{}", result.measured.events.*field.member));
    const auto write_true = [&](auto figure) { csv.write(with_truth ? fmt::format(",{}", figure) : ","); };
    csv.write(fmt::format(",{},{}", result.short_calls, result.unfinished_calls));
    write_true(result.truth.calls);
    for (const EventField& field : kEventFields) write_true(result.truth.events.*field.member);
    csv.write(fmt::format(",{}", fmt::join(result.partial, " ")));
  }
  csv.write("\n");
  csv.close();
}

}  // namespace vp
