#include "platform/sim/firmware.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "firmware/sdk/include/vp/component.h"
#include "models/monitor/apmu.h"
#include "models/monitor/errata.h"
#include "platform/guest/image_file.h"
#include "platform/guest/placement.h"
#include "platform/guest/symbols.h"
#include "platform/sim/build_programs.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kLargestLogWords = 2048;

fs::path firmware_source(const std::string& name) {
  return is_built_in_firmware(name) ? data_dir() / "firmware" / "pe" / (name + ".c") : fs::path(name);
}

void link_instruments(const RunConfig& config, CompileJob& job) {
  for (const InstrumentSpec& spec : registry().instruments) {
    if (spec.link) spec.link(config, std::nullopt, job);
  }
}

[[noreturn]] void refuse_to_share(const std::string& name, const char* why) {
  throw InputError(
      fmt::format("one image owns the PE, and this firmware cannot be linked with components: {}", why),
      {.where = name, .hint = "write it as a VP_COMPONENT in a .c file; " + manual_page("firmware.md") + " shows how"});
}

void check_disjoint(const CounterOwner& one, const CounterOwner& other) {
  const std::uint32_t counters = one.counters & other.counters;
  const std::uint32_t slots = one.evu_slots & other.evu_slots;
  if ((counters | slots) == 0) return;
  const int slot = std::countr_zero(slots);
  throw InputError(fmt::format("{} is claimed by both {} and {}",
                               counters != 0 ? fmt::format("counter {}", std::countr_zero(counters))
                                             : fmt::format("slot {} of core {}'s EVU", slot % VP_EVU_NUM_SLOTS,
                                                           slot / VP_EVU_NUM_SLOTS),
                               one.name, other.name),
                   {.hint = "move one of them; " + manual_page("firmware.md") + " lists who has which counters"});
}

}  // namespace

bool needs_pe(const RunConfig& config) {
  CompileJob job;
  link_instruments(config, job);
  return config.has_firmware() || !job.sources.empty();
}

CompileJob firmware_job(const RunConfig& config) {
  const ApmuConfig& apmu = config.soc.apmu;
  // A quarter of the DSPM at most goes to the log.
  CompileJob job{
      .name = config.pe_firmware,
      .processor = Processor::kPe,
      .sources = {},
      .flags = {fmt::format("-DVP_LOG_RING_WORDS={}", std::min(kLargestLogWords, apmu.dspm_bytes / 16)),
                fmt::format("-DVP_PE_CLOCK_PERCENT={}", apmu.clock_percent),
                fmt::format("-Wl,--defsym=VP_ISPM_BYTES={},--defsym=VP_DSPM_START={:#x},--defsym=VP_DSPM_BYTES={}",
                            apmu.ispm_bytes, apmu.dspm_base(), apmu.dspm_bytes)}};
  add_soc_flags(config, job);
  if (apmu.errata) {
    job.flags.insert(job.flags.end(),
                     {"-DVP_ERRATA", fmt::format("-Wl,--defsym=VP_LINK_OFFSET=-{}", kBoardErrata.fetch_offset())});
  }
  return job;
}

Image build_firmware(Compiler& compiler, const RunConfig& config, const std::vector<fs::path>& more_components) {
  const ApmuConfig& apmu = config.soc.apmu;
  CompileJob job = firmware_job(config);
  job.sources = more_components;
  job.flags.insert(job.flags.end(), config.pe_flags.begin(), config.pe_flags.end());
  for (const std::string& component : config.pe_components) job.sources.push_back(firmware_source(component));
  link_instruments(config, job);
  const bool shares = !job.sources.empty();

  const fs::path first = firmware_source(config.pe_firmware);
  const bool prebuilt = config.pe_firmware != kNoFirmware && first.extension() != ".c";
  if (prebuilt && !config.pe_sources.empty()) {
    throw InputError("only a .c file or a built-in name can be linked with more sources",
                     {.where = job.name, .hint = "give the firmware's .c file first, or give this file alone"});
  }
  if (prebuilt && shares) refuse_to_share(job.name, is_raw_image(first) ? "it is a raw image" : "it is an ELF file");
  if (is_raw_image(first)) {
    Image raw = read_raw_firmware(first, config.pe_data, config.pe_data_offset, apmu);
    check_pe_image(raw, apmu);
    return raw;
  }
  if (config.has_firmware()) {
    std::ranges::transform(config.pe_sources, std::inserter(job.sources, job.sources.begin()), firmware_source);
  }
  if (config.pe_firmware != kNoFirmware) job.sources.insert(job.sources.begin(), first);
  if (shares || !config.pe_sources.empty()) {
    std::vector<std::string> names;
    for (const fs::path& source : job.sources) names.push_back(source.stem());
    job.name = fmt::to_string(fmt::join(names, " + "));
  }

  Image firmware = prebuilt ? read_elf(first, job.name, Processor::kPe) : compiler.build(job);
  if (!firmware.named(symbols::kComponent).empty() && !firmware.find(symbols::kRuntime)) {
    refuse_to_share(job.name, "its main() never calls vp_run()");
  }
  check_pe_image(firmware, apmu);
  return firmware;
}

std::vector<CounterOwner> claims_of(const Image& firmware, std::uint32_t halted_cores) {
  std::vector<CounterOwner> owners;
  if (const auto owned = firmware.find(symbols::kOwnedCounters)) {
    owners.push_back({"the firmware " + firmware.name, static_cast<std::uint32_t>(owned->address)});
  }
  for (const auto& [name, symbol] : firmware.named(symbols::kComponent)) {
    VpClaims claims{};
    const std::vector<std::uint8_t> bytes = firmware.bytes_at(symbol.address, sizeof claims);
    std::memcpy(&claims, bytes.data(), sizeof claims);
    owners.push_back({"the component " + name, claims.counters, claims.evu_slots});
  }
  if (owners.empty()) return owners;
  if (firmware.find(symbols::kRuntime)) owners.push_back({"the runtime", 1U << VP_RUNTIME_COUNTER});
  if (halted_cores != 0) owners.push_back(halt_channels(halted_cores));
  for (auto owner = owners.begin(); owner != owners.end(); ++owner) {
    std::for_each(owner + 1, owners.end(), [&](const CounterOwner& later) { check_disjoint(*owner, later); });
  }
  return owners;
}

FirmwareSize size_of(const Image& firmware, const ApmuConfig& apmu) {
  FirmwareSize size;
  const std::optional<Image::Symbol> stack = firmware.find(symbols::kStackLimit);
  for (const Image::Segment& segment : firmware.segments) {
    if (segment.address < apmu.dspm_base()) {
      size.ispm_bytes = std::max(size.ispm_bytes, segment.end() - VP_ISPM_BASE);
    } else {
      size.dspm_bytes = std::max(size.dspm_bytes, (stack ? stack->address : segment.end()) - apmu.dspm_base());
    }
  }
  return size;
}

const Image& build_loadable(Compiler& compiler, const RunConfig& config, const fs::path& source) {
  CompileJob job{
      .name = source, .processor = Processor::kPe, .sources = {source}, .flags = config.pe_flags, .loadable = true};
  add_soc_flags(config, job);
  // Relaxation and tables would tie the code to an address.
  job.flags.insert(job.flags.end(),
                   {"-mcmodel=medany", "-mno-relax", "-fno-jump-tables", "-fno-tree-switch-conversion"});
  return compiler.build(job);
}

void connect_to_queue(Compiler& compiler, RunPlan& plan, Image& program, const fs::path& folder) {
  if (const auto queue = plan.firmware ? plan.firmware->find(symbols::kQueue) : std::nullopt) {
    program.set_words(symbols::kQueueAddress, std::array{static_cast<std::uint32_t>(queue->address)});
  }
  for (const auto& [name, array] : program.named(symbols::kLoadable)) {
    const fs::path source = folder / (name + ".c");
    const Image& component = plan.loadables.emplace_back(build_loadable(compiler, plan.config, source));
    const std::vector<std::uint8_t>& bytes = component.segments.front().bytes;
    if (bytes.size() > array.size) {
      throw InputError(
          fmt::format("the component has {} bytes, and vp_loadable_{} holds {}", bytes.size(), name, array.size),
          {.where = source, .hint = "make it smaller"});
    }
    program.set_bytes(array.address, bytes);
  }
}

void load_firmware(Apmu& apmu, const Image& firmware, bool stays_held) {
  std::vector<Image::Segment> writes = firmware.segments;
  if (!stays_held)
    writes.push_back({.address = VP_APMU_STATUS, .bytes = std::vector<std::uint8_t>(sizeof(std::uint32_t))});
  for (Image::Segment& write : writes) {
    check(debug_transfer(apmu.bus().get_base_interface(), kWrite, write.address, write.bytes),
          "the APMU refused its firmware");
  }
}

void set_parameters(Image& image, const RunConfig& config) {
  for (const auto& [name, symbol] : image.named(symbols::kParameter)) {
    const auto given = config.parameters.find(name);
    if (given == config.parameters.end()) continue;
    const std::size_t count = symbol.size / sizeof(std::uint32_t);
    std::vector<std::uint32_t> words = given->second;
    if (words.size() == 1) words.assign(count, words.front());
    if (!image.set_words(symbols::kParameter + name, words)) {
      throw InputError(
          fmt::format("params.{} has {} values, and {} declares {}", name, words.size(), image.name, count),
          {.hint = "give that many, or one for all"});
    }
  }
}

}  // namespace vp
