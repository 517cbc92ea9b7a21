// Any bytes must give either an InputError or a model whose constraints hold on all its paths.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "analysis/model/constraints.h"
#include "analysis/model/draw.h"
#include "analysis/model/family.h"
#include "analysis/model/paths.h"
#include "common/input_error.h"

namespace vp::cone {
namespace {

void exercise_member(const Family& family, const std::vector<std::string>& features) {
  constexpr std::uint64_t kSteps = 1'000'000;
  const Model model = instantiate(family, features);
  lint(family, model);
  draw_member(family, features);
  const Constraints constraints = try_constraints_of(model, kSteps).value_or(Constraints{});
  for (const std::vector<Vector>* rows : {&constraints.equalities, &constraints.inequalities}) {
    for (const Vector& row : *rows) {
      if (best_path(model, row).value > 0)
        throw std::logic_error("a path breaks " + format_constraint(model.counters, row, false));
    }
  }
}

}  // namespace
}  // namespace vp::cone

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vp::cone;
  try {
    const Family family = parse_family({reinterpret_cast<const char*>(data), size}, "fuzz.fdlm4", {"A"});
    draw_family(family);
    exercise_member(family, {});
    if (!family.features.empty()) exercise_member(family, family.features);
  } catch (const vp::InputError&) {
    return 0;
  }
  return 0;
}
