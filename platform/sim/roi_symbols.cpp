#include "platform/sim/roi_symbols.h"

#include <fmt/core.h>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp {

std::optional<Landmark> find_landmark(const Image& program, const std::string& name, std::string_view key) {
  if (name.empty()) return std::nullopt;
  if (const auto symbol = program.find(name); symbol && program.locate(symbol->address))
    return Landmark{symbol->address, program.loaded_pc(symbol->address)};
  std::vector<std::string> labels;
  for (const auto& [address, label] : program.code_labels) labels.push_back(label);
  throw InputError(fmt::format("the program has no function or label {}, which '{}' names", in_quotes(name), key),
                   {.where = program.name,
                    .notes = {"a function that was inlined has no symbol: declare it __attribute__((noinline))"},
                    .hint = labels.empty() ? "do not strip it" : did_you_mean(name, labels)});
}

RoiSymbols find_roi_symbols(const Image& program, const CoreConfig& core) {
  if (core.begin_symbol.empty() && !core.end_symbol.empty()) {
    throw InputError("the measured region has an end but no beginning",
                     {.where = program.name, .hint = "set the core's 'begin' too"});
  }
  return {.begin = find_landmark(program, core.begin_symbol, "begin"),
          .end = find_landmark(program, core.end_symbol, "end"),
          .exit = find_landmark(program, core.exit_symbol, "exit"),
          .exit_has_code = core.exit_symbol == "exit" || core.exit_symbol == "_exit" || core.exit_symbol == "_Exit"};
}

}  // namespace vp
