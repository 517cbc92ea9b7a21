#include "platform/scenario/run_digest.h"

#include "common/digest.h"
#include "platform/scenario/fidelity.h"

namespace vp {

std::string digest_of(const RunConfig& config, const PreparedRun& prepared) {
  static const Digest simulator = Digest().add_file("/proc/self/exe");
  Digest digest = simulator;
  digest.add(prepared.digest).add(config.bare_harts);
  for (const auto& [name, value] : key_values(config)) {
    // Parameters count through the programs that declare them, so they leave a run without firmware as it was.
    if (name.starts_with(kParameterPrefix) || (find_key(name)->only_for_firmware && !config.has_firmware())) continue;
    if (name == kFidelityKey) continue;  // It counts through each block's own key.
    digest.add(name).add(to_toml(value));
  }
  for (const auto& window : {config.debug.trace, config.debug.timeline, config.debug.wave}) {
    digest.add(window ? window->from : 0).add(window ? window->to : 0);
  }
  digest.add(config.debug.has_debugger() ? 1 : 0);  // It may have changed anything.
  return digest.hex();
}

}  // namespace vp
