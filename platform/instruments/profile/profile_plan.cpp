#include "platform/instruments/profile/profile_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/check.h"
#include "platform/guest/symbols.h"

namespace vp {
namespace {

constexpr std::size_t kMaxProfilePasses = 64;

/// Returns the first pass that has room for all of the addresses, or else a new one.
unsigned add_to_a_pass(std::vector<std::vector<Address>>& passes, const std::vector<Address>& addresses) {
  for (unsigned pass = 0;; ++pass) {
    if (pass == passes.size()) passes.emplace_back();
    std::vector<Address> joined = passes[pass];
    for (const Address pc : addresses) {
      if (std::ranges::count(joined, pc) == 0) joined.push_back(pc);
    }
    if (joined.size() > VP_EVU_NUM_MILESTONES) continue;
    passes[pass] = joined;
    return pass;
  }
}

void add_to_passes(ProfilePlan& plan, ProfilePlan::Function& function) {
  // Such an entry would keep the PE too busy to be punctual for another function.
  const bool floods = std::ranges::any_of(function.shape.routines, &FunctionShape::Routine::loops_to_entry);
  std::vector<Address> addresses = {function.shape.entry()};
  const auto add = [&] {
    if (floods) addresses.resize(VP_EVU_NUM_MILESTONES);
    function.passes.push_back(add_to_a_pass(plan.passes, addresses));
    addresses.resize(1);
  };
  std::vector<Address> seen = addresses;
  for (const FunctionShape::Point& point : function.shape.points) {
    if (std::ranges::count(seen, point.pc) != 0) continue;
    if (addresses.size() == VP_EVU_NUM_MILESTONES) add();
    seen.push_back(point.pc);
    addresses.push_back(point.pc);
  }
  add();
}

}  // namespace

void ProfilePlan::allot_milestones() {
  for (Function& function : functions) add_to_passes(*this, function);
}

void ProfilePlan::set_milestones(Image& firmware, unsigned pass) const {
  std::array<std::uint32_t, VP_EVU_NUM_MILESTONES> words{};
  std::ranges::copy(passes.at(pass), words.begin());
  check(firmware.set_words(symbols::kMilestones, words), "the firmware has no profiler");
}

ProfilePlan plan_profile(const Image& program, const ProfileConfig& config, unsigned core) {
  ProfilePlan plan{core, config.method};
  for (const std::string& name : config.names()) plan.functions.push_back({find_function(program, name)});
  if (!config.on_pe()) return plan;
  plan.allot_milestones();
  plan.needs_scout = std::ranges::any_of(plan.functions, [&program](const ProfilePlan::Function& function) {
    const FunctionShape& shape = function.shape;
    return shape.has(FunctionShape::Point::Role::kEscape) || program.loaded_pc(shape.entry()) != shape.entry();
  });
  if (plan.passes.size() > kMaxProfilePasses) {
    throw InputError(fmt::format("these functions would take {} passes over the run, and the limit is {}",
                                 plan.passes.size(), kMaxProfilePasses),
                     {.where = program.name, .hint = "profile fewer at a time"});
  }
  return plan;
}

}  // namespace vp
