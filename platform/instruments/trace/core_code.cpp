#include "platform/instruments/trace/core_code.h"

#include <filesystem>
#include <string>

#include "platform/instruments/linux/system.h"

namespace vp {

CoreCode::CoreCode(const RunPlan& plan, bool marks) : plan_(plan) {
  for (const Image& image : plan.images) {
    const bool is_kernel = plan.config.boots_linux() && &image == &plan.images[linux::kKernelImage];
    const char* mark = is_kernel ? "@kernel" : image.name == kStubName ? "@stub" : "";
    if (!image.is_process) resident_.add(image, marks ? mark : "");
  }
}

const CodeMap& CoreCode::map_of(std::uint32_t program, bool marks) {
  const auto [map, is_new] = processes_.try_emplace({program, marks});
  const Image& image = plan_.images[program];
  if (is_new) map->second.add(image, marks ? '@' + std::filesystem::path(image.name).stem().string() : "");
  return map->second;
}

}  // namespace vp
