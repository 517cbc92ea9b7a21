#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/data_dir.h"
#include "common/text_file.h"
#include "firmware/export/dump_format.h"
#include "firmware/pe/profiler.h"
#include "firmware/sdk/include/vp/log.h"
#include "platform/board/bundle.h"
#include "platform/guest/symbols.h"
#include "platform/sim/build_programs.h"

namespace vp::board {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kGenerated = "// Written by vp export.\n";

void copy_sources(const Bundle& bundle, Files& files) {
  const std::filesystem::path firmware = data_dir() / "firmware";
  for (const auto& entry : std::filesystem::directory_iterator(firmware / "export" / "bundle")) {
    const std::string name = entry.path().filename();
    if (bundle.has_example || !name.starts_with("example")) files[name] = read_text_file(entry.path());
  }
  for (const char* name : {"export/dump_format.h", "export/tape.h", "host/halt_setup.h", "host/warm_up.h"}) {
    files[name] = read_text_file(firmware / name);
  }
  for (const char* name : {"vp/boot_regs.h", "vp/halt.h", "vp/host.h", "vp/log.h", "vp/mmio.h", "vp/regs.h"}) {
    files[name] = read_text_file(firmware / "sdk" / "include" / name);
  }
  files["halt_handler.S"] = read_text_file(firmware / "host" / "halt_handler.S");
}

std::vector<std::uint32_t> words_of(const Image& image, Address from, Address to) {
  std::vector<std::uint32_t> words((to - from + 3) / 4);
  const std::vector<std::uint8_t> bytes = image.bytes_at(from, 4 * words.size());
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

/// From `base` to the end of the last segment that lies below `limit`, in whole words.
std::string raw_bytes(const Image& image, Address base, Address limit) {
  Address end = base;
  for (const Image::Segment& segment : image.segments) {
    if (segment.address < limit) end = std::max(end, segment.end());
  }
  const std::vector<std::uint8_t> bytes = image.bytes_at(base, (end - base + 3) / 4 * 4);
  return {bytes.begin(), bytes.end()};
}

/// Without the bodies of the logs, which are large and are written before they are read.
std::vector<Block> blocks_of(const Image& firmware) {
  static_assert(sizeof(VpLogCounts) == sizeof(VpProfileStatus));
  std::map<Address, Address> holes;
  for (const char* name : {symbols::kLogRing, symbols::kReadingLog}) {
    if (const auto log = firmware.find(name)) holes[log->address + sizeof(VpLogCounts)] = log->address + log->size;
  }
  std::vector<Block> blocks;
  const auto add = [&](Address from, Address to) {
    if (from < to) blocks.push_back({from, words_of(firmware, from, to)});
  };
  for (const Image::Segment& segment : firmware.segments) {
    Address from = segment.address / 4 * 4;
    for (const auto& [begin, end] : holes) {
      if (begin >= from && end <= segment.end()) add(std::exchange(from, end), begin);
    }
    add(from, segment.end());
  }
  return blocks;
}

std::string word_array(std::string_view name, std::span<const std::uint32_t> words) {
  constexpr std::size_t kPerLine = 8;
  std::string text = fmt::format("static const uint32_t {}[] = {{\n", name);
  for (std::size_t first = 0; first < words.size(); first += kPerLine) {
    text +=
        fmt::format("    {:#010x},\n", fmt::join(words.subspan(first, std::min(kPerLine, words.size() - first)), ", "));
  }
  return text + "};\n";
}

std::size_t passes_of(const RunPlan& plan) { return profile_plan_of(plan) ? profile_plan_of(plan)->passes.size() : 1; }

std::string firmware_fields(const Image& firmware) {
  std::string text = "    .has_firmware = true,\n";
  const auto add = [&text](const char* name, Address value) { text += fmt::format("    .{} = {:#x},\n", name, value); };
  if (const auto recorder = firmware.find("vp_recorder")) add("recorder", recorder->address);
  if (const auto log = firmware.find(symbols::kLogRing)) {
    add("log", log->address);
    add("log_words", (log->size - sizeof(VpLogCounts)) / 4);
  }
  if (const auto log = firmware.find(symbols::kReadingLog)) {
    add("profile_log", log->address);
    add("profile_readings", log->size / sizeof(VpProfileReading) - 1);
    add("profile_reading_words", sizeof(VpProfileReading) / 4);
  }
  return text;
}

std::string bundle_source(const Bundle& bundle) {
  const RunPlan& plan = bundle.plan;
  std::vector<Block> blocks = plan.firmware ? blocks_of(*plan.firmware) : std::vector<Block>{};
  blocks.insert(blocks.end(), bundle.registers.begin(), bundle.registers.end());
  std::string text = std::string(kGenerated) + "#include \"vp_bundle.h\"\n\n";
  std::string list;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    text += word_array(fmt::format("block{}", index), blocks[index].words);
    list += fmt::format("    {{{:#x}, {}, block{}}},\n", blocks[index].address, blocks[index].words.size(), index);
  }
  text += "static const struct VpBlock blocks[] = {\n" + list + "    {0, 0, 0},\n};\n\n";

  text += "static const struct VpBlock metrics[] = {\n";
  for (const auto& [name, words] : bundle.description.metrics) {
    if (words == 0) continue;
    text += fmt::format("    {{{:#x}, {}, 0}},\n", plan.firmware->find(symbols::kMetric + name)->address, words);
  }
  text += "    {0, 0, 0},\n};\n\n";

  const std::vector<std::uint32_t> description = encode(bundle.description);
  text += word_array("description", description) + '\n';
  std::string fields = plan.firmware ? firmware_fields(*plan.firmware) : "";
  if (profile_plan_of(plan)) {
    text += "static const uint32_t milestones[][VP_EVU_NUM_MILESTONES] = {\n";
    for (const std::vector<Address>& pass : profile_plan_of(plan)->passes)
      text += fmt::format("    {{{:#x}}},\n", fmt::join(pass, ", "));
    text += "};\n\n";
    fields += fmt::format("    .profile_milestones = {:#x},\n    .milestones = milestones,\n",
                          plan.firmware->find(symbols::kMilestones)->address);
  }

  std::array<std::uint32_t, VP_BOARD_CORES> forbidden{};
  for (unsigned core = 0; core < VP_BOARD_CORES; ++core) {
    for (const unsigned way : plan.config.cores[core].ways) forbidden[core] |= 1U << way;
    if (forbidden[core] != 0) forbidden[core] = ~forbidden[core] & UINT16_MAX;
  }
  return text + fmt::format(
                    "const struct VpBundle vp_bundle = {{\n    .blocks = blocks,\n    .metrics = metrics,\n"
                    "    .description = description,\n    .description_words = {},\n"
                    "    .forbidden_ways = {{{:#06x}}},\n    .passes = {},\n{}}};\n",
                    description.size(), fmt::join(forbidden, ", "), passes_of(plan), fields);
}

std::string results_array(const RunPlan& plan, unsigned hart) {
  std::string text = fmt::format("static const struct ExampleResult results{}[] = {{\n", hart);
  for (const GuestArray& array : plan.expected[hart] ? plan.expected[hart]() : std::vector<GuestArray>{}) {
    if (array.words.empty()) continue;
    std::uint32_t crc = 0;
    for (const std::uint32_t word : array.words) crc = vp_crc32(crc, word);
    text += fmt::format("    {{{:#x}, {}, {:#010x}}},\n", plan.images[plan.programs[hart]].find(array.symbol)->address,
                        array.words.size(), crc);
  }
  return text + "    {0, 0, 0},\n};\n\n";
}

void add_example(const RunPlan& plan, Files& files) {
  std::string run = std::string(kGenerated) + "#include \"example.h\"\n\n";
  std::string programs = kGenerated;
  std::string workloads;
  for (unsigned hart = 0; hart < VP_BOARD_CORES; ++hart) {
    if (!plan.starts[hart]) continue;
    const Image& image = plan.images[plan.programs[hart]];
    const std::string file = fmt::format("core{}.bin", hart);
    const std::string whole = raw_bytes(image, workload_base(hart), workload_base(hart) + kProgramBytes);
    files[file] = whole.substr(0, whole.find_last_not_of('\0') + 1);
    programs += fmt::format("\n  .section .core{}, \"ax\"\n  .incbin \"{}\"\n  .zero {}\n", hart, file,
                            whole.size() - files[file].size());
    run += results_array(plan, hart);
    workloads += fmt::format(
        "    [{0}] = {{.entry = {1:#x}, .in_background = {2}, .is_measured = {3}, .results = results{0}}},\n", hart,
        image.entry, plan.config.cores[hart].runs_in_background(), hart == plan.config.victim());
  }
  files["example_run.c"] =
      run + "const struct ExampleWorkload example_workloads[VP_BOARD_CORES] = {\n" + workloads + "};\n";
  files["example_programs.S"] = programs;
}

std::string make_rule(const Bundle& bundle) {
  std::string rule = bundle.has_example ? "all: example.elf" : "all:";
  for (std::size_t pass = 1; pass < passes_of(bundle.plan); ++pass) rule += fmt::format(" example-pass{}.elf", pass);
  return "# Written by vp export.\n" + rule + '\n';
}

void complete_readme(const Bundle& bundle, const std::string& command, std::string& readme) {
  std::string text = fmt::format("With apmu-vp {}:\n\n    {}\n", version(), command);
  if (!bundle.capacities.empty()) {
    text += fmt::format("\n{} What does not fit is counted, and `vp decode` names it.\n",
                        fmt::join(bundle.capacities, " "));
  }
  for (const std::string& notice : bundle.prepared.notices) text += fmt::format("\nNote: {}.\n", notice);
  constexpr std::string_view kPlace = "@RUN@\n";
  if (const std::size_t place = readme.find(kPlace); place != std::string::npos)
    readme.replace(place, kPlace.size(), text);
}

}  // namespace

std::map<std::string, std::string> bundle_files(const Bundle& bundle, const std::string& command) {
  Files files;
  copy_sources(bundle, files);
  complete_readme(bundle, command, files["README.md"]);
  files[std::string(kBundleSource)] = bundle_source(bundle);
  files["bundle.mk"] = make_rule(bundle);
  if (const std::optional<Image>& firmware = bundle.plan.firmware) {
    files["pe_code.bin"] = raw_bytes(*firmware, VP_ISPM_BASE, VP_DSPM_BASE);
    files["pe_data.bin"] = raw_bytes(*firmware, VP_DSPM_BASE, Address{VP_DSPM_BASE} + VP_DSPM_SIZE);
  }
  if (bundle.has_example) add_example(bundle.plan, files);
  return files;
}

}  // namespace vp::board
