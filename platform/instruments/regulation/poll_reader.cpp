#include "platform/instruments/regulation/poll_reader.h"

#include <algorithm>
#include <utility>

#include <string_view>
#include "common/text.h"

namespace vp {

const std::vector<std::string>& poll_columns() {
  static const std::vector<std::string> columns = {"iter",   "cycle",  "core",     "llc_rd", "llc_wr",
                                                   "mem_rd", "mem_wr", "decision", "token"};
  return columns;
}

PollReader::PollReader(CsvReader& csv, std::vector<std::string> needed, const char* hint)
    : csv_(csv), needed_(std::move(needed)) {
  for (const std::string& column : needed_) {
    if (!csv.has(column)) csv.fail({}, "the column '" + column + "' is missing", hint);
  }
}

std::optional<LoggedPoll> PollReader::next() {
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 53;
  if (!csv_.next_row()) return std::nullopt;
  const auto needs = [this](std::string_view column) { return std::ranges::count(needed_, column) != 0; };
  const auto number = [&](const char* column, std::uint64_t most) {
    return needs(column) ? csv_.required_number(column, most) : 0;
  };
  LoggedPoll poll{number("iter", UINT32_MAX), number("cycle", kLargest),
                  static_cast<unsigned>(number("core", VP_NUM_CORES - 1))};
  auto* requests = poll.row.requests.data();
  for (const char* column : {"llc_rd", "llc_wr", "mem_rd", "mem_wr"}) *requests++ = number(column, UINT32_MAX);
  const std::string_view decision = csv_.cell("decision");
  if (decision == "H" || decision == "h") {
    poll.row.decision = VP_DECISION_HALT;
  } else if (decision == "R" || decision == "r") {
    poll.row.decision = VP_DECISION_RESUME;
  } else if (!decision.empty() && decision != "-") {
    csv_.fail(decision, "unknown decision " + in_quotes(decision), "use H, R or -");
  }
  const std::string_view token = csv_.cell("token");
  poll.row.level = needs("token") && token.starts_with('-')
                       ? -static_cast<std::int64_t>(csv_.to_number(token.substr(1), "token", kLargest))
                       : static_cast<std::int64_t>(number("token", kLargest));
  return poll;
}

}  // namespace vp
