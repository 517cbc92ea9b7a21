#include "platform/sim/periods.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/text.h"

namespace vp {
namespace {

using PeriodKind = PeriodMeans Periods::*;

/// In the order of the log's columns.
constexpr std::array kPeriodRequests = {&PeriodMeans::llc_reads, &PeriodMeans::llc_writes, &PeriodMeans::mem_reads,
                                        &PeriodMeans::mem_writes};

PeriodKind kind_after(PeriodKind last, std::string_view decision) {
  if (decision == "H") return &Periods::after_halt;
  if (decision == "R") return &Periods::after_resume;
  return last == &Periods::after_halt || last == &Periods::halted ? &Periods::halted : &Periods::full;
}

void divide_by_count(PeriodMeans& sums) {
  for (const auto requests : kPeriodRequests) {
    if (std::optional<double>& sum = sums.*requests) *sum /= static_cast<double>(sums.count);
  }
}

}  // namespace

std::array<Periods, VP_NUM_CORES> sort_periods(std::istream& log, Cycle from, Cycle to) {
  std::string header;
  std::getline(log, header);
  const std::vector<std::string_view> names = split(header, ',');
  const auto column = [&names](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  };
  const std::size_t core_column = column("core");
  const std::size_t time_column = column("cycle") < names.size() ? column("cycle") : column("iter");
  const std::size_t first_requests_column = column("llc_rd");
  const std::size_t decision_column = column("decision");

  struct OpenPeriod {
    PeriodKind kind = &Periods::full;
    Cycle began = 0;
  };
  std::array<OpenPeriod, VP_NUM_CORES> open{};
  std::array<Periods, VP_NUM_CORES> cores{};
  for (std::string line; std::getline(log, line);) {
    const std::vector<std::string_view> cells = split(line, ',');
    const auto number = [&cells](std::size_t index) -> std::uint64_t {
      return std::stoull(std::string(cells.at(index)));
    };
    const std::size_t core = core_column < names.size() ? number(core_column) : 0;
    const Cycle ended = number(time_column);
    OpenPeriod& period = open.at(core);
    if (period.began >= from && ended <= to) {
      PeriodMeans& sums = cores[core].*period.kind;
      ++sums.count;
      for (std::size_t index = 0; index < kPeriodRequests.size(); ++index) {
        std::optional<double>& sum = sums.*kPeriodRequests[index];
        sum = sum.value_or(0) + static_cast<double>(number(first_requests_column + index));
      }
    }
    period = {kind_after(period.kind, cells.at(decision_column)), ended};
  }
  for (Periods& periods : cores)
    visit_fields(periods, [](const char* /*name*/, PeriodMeans& sums) { divide_by_count(sums); });
  return cores;
}

}  // namespace vp
