#include "platform/instruments/console/script.h"

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "common/text.h"
#include "platform/sim/value_spec.h"

namespace vp {

std::deque<ScriptedInput> parse_console_script(const std::vector<std::string>& entries, const Origin& origin) {
  std::deque<ScriptedInput> script;
  for (const std::string_view entry : entries) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string_view::npos) {
      origin.fail("console.input has no cycle for " + in_quotes(entry),
                  R"(write each line as "CYCLE:TEXT", as in ["1000:ls -l", "50000:exit"])");
    }
    const Cycle cycle =
        std::get<std::int64_t>(kAnyCycles.parse("a cycle of console.input", entry.substr(0, colon), origin));
    if (!script.empty() && cycle < script.back().cycle) {
      origin.fail(fmt::format("console.input has cycle {} after cycle {}", cycle, script.back().cycle),
                  "list the lines in their order; cycles count from the start of the run");
    }
    std::string bytes(entry.substr(colon + 1));
    bytes.ends_with('\\') ? bytes.pop_back() : bytes.push_back('\n');
    script.push_back({cycle, std::move(bytes)});
  }
  return script;
}

}  // namespace vp
