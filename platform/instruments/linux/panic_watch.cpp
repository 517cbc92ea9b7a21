#include "platform/instruments/linux/panic_watch.h"

#include "common/text.h"
#include "platform/instruments/linux/system.h"

namespace vp::linux {

void PanicWatch::read_console(std::string_view text) {
  constexpr std::string_view kWords = "Kernel panic - not syncing: ";
  constexpr std::size_t kLongestLine = 2048;
  for (const char letter : text) {
    if (letter != '\n' && line_.size() < kLongestLine) {
      line_ += letter;
      continue;
    }
    if (const std::size_t words = line_.find(kWords); words != std::string::npos && !ending_ && may_panic())
      ending_ = {RunStatus::kFailed, "the kernel panicked: " + std::string(trim(line_.substr(words + kWords.size())))};
    line_.clear();
  }
}

bool PanicWatch::may_panic() const {
  constexpr std::uint32_t kNoCpu = UINT32_MAX;
  const Image& kernel = run_.plan.images[kKernelImage];
  const std::optional<Image::Symbol> cpu = kernel.find("panic_cpu");
  return !cpu || run_.soc.peek32(kernel.physical_addresses(cpu->address).front()) != kNoCpu;
}

}  // namespace vp::linux
