#include "platform/instruments/linux/booted_state.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "common/cache_dir.h"
#include "common/digest.h"
#include "common/file_descriptor.h"
#include "common/input_error.h"
#include "common/scratch_folder.h"
#include "platform/instruments/linux/job.h"
#include "platform/instruments/linux/linux_config.h"
#include "platform/instruments/linux/system.h"
#include "platform/instruments/snapshot/snapshot.h"

namespace vp::linux {
namespace {

/// The run's system, with no job and no firmware.
RunPlan boot_plan_of(const RunPlan& run) {
  constexpr Cycle kLongestBoot = 2'000'000'000;
  RunPlan boot;
  boot.config.boot_mode = kLinuxBoot;
  boot.config.max_cycles = kLongestBoot;
  SocConfig& soc = boot.config.soc;
  soc.cores = run.config.soc.cores;
  soc.apmu.fidelity = soc.llc.fidelity = soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : soc.tiles) tile.fidelity = Fidelity::kFast;
  boot.images.assign(run.images.begin(), run.images.begin() + kLoadedImages);
  boot.starts = run.starts;
  boot.programs.fill(kKernelImage);
  boot.tohost_addresses = run.tohost_addresses;
  return boot;
}

/// False if there is no such state, or it is damaged.
bool start_from(RunPlan& plan, const std::filesystem::path& file) try {
  snapshot::start_from_shared_state(plan, file, {kJobName});
  std::error_code read_only;
  std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), read_only);
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace

void skip_boot(RunPlan& plan, const RunListener& listener) {
  if (snapshot::is_restored(plan) || plan.config.part<LinuxConfig>().replaces_a_part()) return;
  const RunPlan boot = boot_plan_of(plan);
  const std::filesystem::path folder = cache_dir("linux");
  const std::filesystem::path file = folder / ("booted-" + program_digest().add(boot.digest()).hex());
  if (start_from(plan, file)) return;

  // Runs that start together share one boot.
  const FileDescriptor lock(open(system_folder().c_str(), O_RDONLY | O_CLOEXEC));
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (listener.interrupted && listener.interrupted()) throw std::runtime_error("interrupted while Linux was booting");
    if (listener.activity) listener.activity("waiting for Linux to boot");
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  if (start_from(plan, file)) return;
  prune_entries(folder, "booted-*");
  RunListener silent = listener;
  silent.console = nullptr;
  if (listener.activity)
    silent.activity = [&](std::string_view cores) { listener.activity("booting once: " + std::string(cores)); };
  const ScratchFolder scratch;
  const std::filesystem::path booted = scratch.path() / "booted";
  // If that fails, the run boots by itself, and so shows why.
  if (!snapshot::save_shared_state(boot, {snapshot::SavePoint::Kind::kStore, kBootedAddress}, booted, silent)) return;
  snapshot::start_from_shared_state(plan, booted, {kJobName});
  put_entry(file, read_bytes(booted));
}

}  // namespace vp::linux
