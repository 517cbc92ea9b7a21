#include "platform/cli/earlier_runs.h"

#include "common/digest.h"
#include "common/output_file.h"
#include "common/text.h"
#include "platform/report/results_json.h"

namespace vp {
namespace {

constexpr const char* kMemoryFile = ".vp-result";

}  // namespace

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
