#include "platform/scenario/core_count.h"

#include <fmt/core.h>

#include "common/input_error.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp {
namespace {

std::optional<unsigned> core_of_key(std::string_view key) {
  if (!consume(key, "core") || key.find('.') != 1) return std::nullopt;
  return key.front() - '0';
}

}  // namespace

bool is_key_of_absent_core(std::string_view key, const RunConfig& config) {
  return core_of_key(key) >= config.soc.cores;
}

void check_harts_exist(const RunConfig& config) {
  if (config.bare_harts <= config.soc.cores) return;
  throw InputError(
      fmt::format("--harts is {}, and the SoC has {}", config.bare_harts, counted(config.soc.cores, "core")),
      {.hint = fmt::format("add --set {}={}", kCoresKey, config.bare_harts)});
}

std::optional<std::string> leave_out(const Setting& setting, const Setting* count, RunConfig& config) {
  const unsigned core = core_of_key(setting.key->name).value();
  const bool gives_program =
      setting.key->domain.type == Type::kProgram && setting.value != Value(std::string(kIdleProgram));
  if (count == nullptr || (gives_program && (count->origin.file || !setting.origin.file))) {
    setting.origin.fail(
        fmt::format("{} is set, and the SoC has {}", setting.key->name, counted(config.soc.cores, "core")),
        fmt::format("set {} to {} or more", kCoresKey, core + 1));
  }
  config.cores.at(core) = {};
  if (!gives_program) return std::nullopt;
  return fmt::format("{} is left out, since {} is {}", setting.key->name, kCoresKey, config.soc.cores);
}

}  // namespace vp
