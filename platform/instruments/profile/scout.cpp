#include "platform/instruments/profile/scout.h"

#include "platform/instruments/profile/spool.h"

namespace vp {
namespace {

constexpr unsigned kScoutPass = 1;

}  // namespace

ProfilePlan plan_scout(const ProfilePlan& plan, const Image& program) {
  ProfilePlan scout{plan.core, plan.method};
  scout.passes.resize(kScoutPass + 1);
  for (const ProfilePlan::Function& function : plan.functions) {
    scout.functions.insert(scout.functions.end(), 2, {function.shape, {kScoutPass}});
    for (FunctionShape::Point& point : scout.functions.back().shape.points) point.pc = program.loaded_pc(point.pc);
  }
  return scout;
}

ProfilePlan plan_after_scout(const ProfilePlan& scout, const std::filesystem::path& spool) {
  using Role = FunctionShape::Point::Role;
  const auto was_called = [&spool](std::size_t index) {
    return std::filesystem::file_size(true_calls_file(spool, index)) != 0;
  };
  ProfilePlan plan{.core = scout.core, .method = scout.method, .needs_scout = true};
  for (std::size_t linked = 0; linked < scout.functions.size(); linked += 2) {
    const std::size_t loaded = linked + 1;
    const std::size_t chosen = was_called(linked) || !was_called(loaded) ? linked : loaded;
    FunctionShape shape = scout.functions[chosen].shape;
    shape.has_second_address = was_called(loaded) && shape.entry() != scout.functions[loaded].shape.entry();
    std::erase_if(shape.points, [](const FunctionShape::Point& point) { return point.role == Role::kLanding; });
    for (const Address pc : read_landings(spool, kScoutPass, chosen)) shape.points.push_back({pc, Role::kLanding});
    plan.functions.push_back({std::move(shape)});
  }
  plan.allot_milestones();
  return plan;
}

}  // namespace vp
