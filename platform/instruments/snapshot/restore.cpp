// Starts a run from a saved state, and gives its caches time to fill.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "common/data_dir.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/instruments/snapshot/handover.h"
#include "platform/instruments/snapshot/snapshot.h"
#include "platform/instruments/snapshot/snapshot_file.h"
#include "platform/sim/firmware.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp::snapshot {
namespace {

struct SnapshotConfig {
  std::string file;
  Cycle warm_up_cycles = 0;
};

struct RestorePlan {
  /// Null if the run starts from reset.
  std::shared_ptr<const SavedState> state;
  std::filesystem::path file{};
  bool keeps_firmware = false;
  /// Those to load over it.
  std::vector<std::string> images{};
};

/// Of the states that fit, one with the run's firmware, and then that which has had the most of its input.
std::shared_ptr<const SavedState> choose_state(const std::filesystem::path& file, const Identity& run,
                                               const std::string& run_name) {
  std::vector<SavedState> states = read_snapshot(file);
  const auto misfit = [&run](const SavedState& state) {
    const Identity& saved = state.identity;
    if (!difference(saved, run)) return saved.firmware == run.firmware ? 0 : 1;
    // Of those that do not fit, the nearest explains best why.
    return difference({.programs = saved.programs}, run) ? 3 : 2;
  };
  const auto chosen = std::ranges::min_element(states, {}, [&misfit](const SavedState& state) {
    return std::pair(misfit(state), -std::ssize(state.identity.programs));
  });
  if (const std::optional<std::string> why = difference(chosen->identity, run)) {
    std::vector<std::string> notes;
    if (!run_name.empty()) notes.push_back(fmt::format("the run '{}' was to start from it", run_name));
    throw InputError("the snapshot " + *why, {.where = file,
                                              .notes = notes,
                                              .hint = "restore it with the options that saved it, or save it again; " +
                                                      manual_page("snapshots.md") + " says what may differ"});
  }
  return std::make_shared<const SavedState>(std::move(*chosen));
}

void plan_restore(RunPlan& plan, PreparedRun& run) {
  const std::string& file = plan.config.part<SnapshotConfig>().file;
  if (file.empty()) return;
  const Identity identity = identity_of(plan);
  RestorePlan& restore = plan.part<RestorePlan>();
  restore.state = choose_state(file, identity, plan.config.debug.run_name);
  restore.file = file;
  restore.keeps_firmware = restore.state->identity.firmware == identity.firmware;
  if (!restore.keeps_firmware) run.notices.emplace_back("the snapshot has other firmware, so the APMU starts afresh");
  run.digest = Digest().add(run.digest).add(restore.state->digest()).hex();
}

class Restorer final : public Instrument {
 public:
  explicit Restorer(Simulation& run) : run_(run) {}

  bool load() override {
    if (!plan_.state) return false;
    try {
      restore_parts();
    } catch (const std::runtime_error& error) {
      // With its name, since a sweep shows only this line.
      throw Misfit(fmt::format("the snapshot {} does not fit: {}", in_quotes(plan_.file.string()), error.what()),
                   {.hint = "restore it with the options that saved it, or save it again"});
    }
    if (plan_.keeps_firmware) return true;
    // Only a shared state is known to be from before the driver's start.
    const bool stays_held = run_.plan.driver_code && !plan_.images.empty();
    if (run_.plan.firmware) load_firmware(soc_.apmu, *run_.plan.firmware, stays_held);
    return true;
  }

  Cycle due() const override { return run_.now() < warm_up_cycles_ ? warm_up_cycles_ : kNever; }

  void serve() override {
    if (run_.now() == warm_up_cycles_) run_.roi.start_again();
  }

  void measure(RunResult& result) override {
    if (had_begun_ && result.measured_from <= warm_up_cycles_)
      result.warnings.emplace_back("the snapshot was saved within the measured region, so only the rest is measured");
    if (result.measured_from >= warm_up_cycles_) return;
    result.warnings.push_back(fmt::format(
        "the measured region ended within the warm-up of {} cycles, so it has had none; lower snapshot.warm_up_cycles",
        with_commas(warm_up_cycles_)));
  }

 private:
  void restore_parts() {
    Archive::Parts parts = plan_.state->unpack();
    if (!plan_.keeps_firmware)
      std::erase_if(parts, [](const auto& part) { return part.first.starts_with(Soc::monitor_part("")); });
    Archive archive(std::move(parts));
    soc_.serialize(archive);
    for (const Image& image : run_.plan.images) {
      if (image.name == kStubName) update_ways(image);
      if (std::ranges::count(plan_.images, image.name) != 0) load_over(image);
    }
    run_.serialize(archive);
    had_begun_ = pass_region(archive, run_);
    if (!plan_.keeps_firmware) pass_halt_channels(archive, run_);
  }

  void load_over(const Image& image) {
    for (Image::Segment segment : image.segments) {
      segment.bytes.resize(segment.size);
      soc_.transfer(kWrite, segment.address, segment.bytes);
    }
  }

  /// Does again what the stub has done, for each pair of harts whose ways have changed.
  void update_ways(const Image& stub) {
    const std::optional<Image::Symbol> ways = stub.find(kForbiddenWays);
    for (unsigned even = 0; ways && even < soc_.cores(); even += 2) {
      const Address address = ways->address + even * sizeof(std::uint32_t);
      std::array<std::uint32_t, 2> pair{};
      std::memcpy(pair.data(), stub.bytes_at(address, sizeof pair).data(), sizeof pair);
      if (pair == std::array{soc_.peek32(address), soc_.peek32(address + sizeof pair[0])}) continue;
      soc_.transfer(kWrite, address, {reinterpret_cast<std::uint8_t*>(pair.data()), sizeof pair});
      if (run_.plan.starts[even] || run_.plan.starts[even + 1])
        soc_.poke32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + 2 * even, pair[0] | pair[1] << 16);
    }
  }

  Simulation& run_;
  Soc& soc_ = run_.soc;
  const RestorePlan& plan_ = run_.plan.part<RestorePlan>();
  const Cycle warm_up_cycles_ = run_.plan.config.part<SnapshotConfig>().warm_up_cycles;
  bool had_begun_ = false;
};

}  // namespace

void start_from_shared_state(RunPlan& plan, const std::filesystem::path& file, std::vector<std::string> images) {
  plan.part<RestorePlan>() = {
      .state = choose_state(file, shared_identity_of(plan), ""), .file = file, .images = std::move(images)};
}

bool is_restored(const RunPlan& plan) { return plan.part<RestorePlan>().state != nullptr; }

}  // namespace vp::snapshot

namespace vp {

void register_snapshot(Registry& registry) {
  using snapshot::SnapshotConfig;
  registry.add_keys({
      {snapshot::kFileKey, of_type(Type::kFile), field_of(&SnapshotConfig::file),
       "The snapshot from which the run starts, as with `--restore`"},
      {"snapshot.warm_up_cycles", kAnyCycles, field_of(&SnapshotConfig::warm_up_cycles),
       "The measured region begins no earlier than this cycle, so that the caches can fill again"},
  });
  const auto attach_if_needed = [](Simulation& run) {
    const bool warms_up = run.plan.config.part<SnapshotConfig>().warm_up_cycles != 0;
    return snapshot::is_restored(run.plan) || warms_up ? attach<snapshot::Restorer>(run) : nullptr;
  };
  registry.instruments.push_back({.confirm = snapshot::plan_restore, .attach = attach_if_needed});
}

}  // namespace vp
