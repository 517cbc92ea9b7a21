#include "platform/instruments/wave/variant.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <span>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/process.h"

namespace vp {
namespace {

bool has_rtl_block(const SocConfig& soc) {
  const auto is_rtl = [](const auto& block) { return block.fidelity == Fidelity::kRtl; };
  return std::ranges::any_of(std::span(soc.tiles).first(soc.cores), is_rtl) || is_rtl(soc.apmu) ||
         soc.spu_fidelity == Fidelity::kRtl || (is_rtl(soc.llc) && soc.llc.fits_rtl());
}

}  // namespace

bool wants_waves(const std::vector<RunConfig>& configs) {
  return std::ranges::any_of(configs, [](const RunConfig& config) { return config.debug.wave.has_value(); });
}

bool wants_rtl_waves(const std::vector<RunConfig>& configs) {
  return std::ranges::any_of(configs,
                             [](const RunConfig& config) { return config.debug.wave && has_rtl_block(config.soc); });
}

void require_fst_converter() {
  if (!find_on_path(kFstConverter).empty()) return;
  throw InputError(fmt::format("--wave needs GTKWave's {}, which is not on the PATH", kFstConverter),
                   {.hint = "install gtkwave; 'vp doctor' checks all the tools"});
}

void hand_over_to_wave_program(char** argv) {
  const char* named = std::getenv("VP_WAVE_PROGRAM");
  std::string program = program_file().replace_filename("vp-wave");
  if (named != nullptr && *named != '\0') program = named;
  argv[0] = program.data();
  execv(argv[0], argv);
  const int error = errno;
  const std::string fix =
      is_installed() ? "install vp again, and keep vp-wave beside it" : "use ./vp in the checkout, which builds it";
  throw InputError(fmt::format("--wave on the RTL needs {}, which cannot be run: {}", program, std::strerror(error)),
                   {.hint = fix + "; --fidelity fast does not need it"});
}

}  // namespace vp
