#pragma once

#include "platform/instruments/profile/partial.h"
#include "platform/report/field.h"

namespace vp::page {

/// Of a function's object in results.json.
inline PartialCauses partial_causes(const Field& function) {
  PartialCauses causes;
  for (const Field& cause : function["partial"].items()) causes.insert(cause.text());
  return causes;
}

}  // namespace vp::page
