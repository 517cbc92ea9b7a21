#include "analysis/check/verdict.h"

namespace vp::cone {

std::string_view to_string(Outcome outcome) {
  if (outcome == Outcome::kConsistent) return "consistent";
  return outcome == Outcome::kRefuted ? "refuted" : "inconclusive";
}

}  // namespace vp::cone
