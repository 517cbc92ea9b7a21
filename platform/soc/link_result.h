#pragma once

namespace vp {

/// What became of the event packets on their way to the APMU.
struct LinkResult {};

/// Names the fields for results.json. They go into the run's own object.
template <typename Visit>
void visit_fields(LinkResult& /*link*/, const Visit& /*visit*/) {}

}  // namespace vp
