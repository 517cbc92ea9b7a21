#include "platform/cli/earlier_runs.h"

#include "common/digest.h"
#include "common/output_file.h"
#include "common/text.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

constexpr const char* kMemoryFile = ".vp-result";

}  // namespace

std::string digest_of(const RunConfig& config, const PreparedRun& prepared) {
  static const Digest simulator = Digest().add_file("/proc/self/exe");
  Digest digest = simulator;
  digest.add(prepared.digest).add(config.bare_harts);
  for (const auto& [name, value] : key_values(config)) {
    // Parameters count through the programs that declare them, so they leave a run without firmware as it was.
    const bool for_firmware = name.starts_with("pe.") || name == "regulator.period" || name == "regulator.window" ||
                              name == "regulator.lend" || name.ends_with("share");
    if (name.starts_with(kParameterPrefix) || (for_firmware && !config.has_firmware())) continue;
    if (name == kFidelityKey) continue;  // It counts through each block's own key.
    digest.add(name).add(to_toml(value));
  }
  for (const auto& window : {config.debug.trace, config.debug.timeline, config.debug.wave}) {
    digest.add(window ? window->from : 0).add(window ? window->to : 0);
  }
  digest.add(config.debug.has_debugger() ? 1 : 0);  // It may have changed anything.
  return digest.hex();
}

std::optional<EarlierRun> read_earlier_run(const OutputFolder& folder, const std::string& run) {
  const std::string bytes = read_bytes(folder.published_folder(run) / kMemoryFile);
  const std::size_t end_of_heading = bytes.find('\n');
  if (end_of_heading == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> heading = split(std::string_view(bytes).substr(0, end_of_heading), ' ');
  if (heading.size() != 2) return std::nullopt;
  try {
    return EarlierRun{std::string(heading[0]), std::string(heading[1]),
                      decode_result(std::string_view(bytes).substr(end_of_heading + 1))};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void remember_run(const OutputFolder& folder, const std::string& run, const EarlierRun& memory) {
  OutputFile file(folder.staging_folder(run) / kMemoryFile);
  file.write(memory.digest + ' ' + memory.fidelity + '\n' + encode_result(memory.result));
  file.close();
}

}  // namespace vp
