#include "platform/sim/run_plan.h"

#include <algorithm>
#include "common/digest.h"
#include "platform/guest/symbols.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

void add_image(Digest& digest, const Image& image) {
  digest.add(image.name).add(image.entry).add(image.meta);
  for (const Image::Segment& segment : image.segments)
    digest.add(segment.address).add(segment.run_offset).add(segment.size).add(segment.bytes);
  for (const auto& [name, symbol] : image.symbols) digest.add(name).add(symbol.address).add(symbol.size);
}

}  // namespace

bool RunPlan::has_stub() const {
  if (config.boots_linux()) return false;
  if (config.bare_harts == 0) return true;
  const auto needs_it = [this](const InstrumentSpec& spec) { return spec.needs_stub && spec.needs_stub(*this); };
  return !config.boots_from_rom() && std::ranges::any_of(registry().instruments, needs_it);
}

std::uint32_t RunPlan::halt_channels() const {
  const auto chosen = firmware ? firmware->find(symbols::kHaltChannels) : std::nullopt;
  return chosen ? chosen->address : (1U << config.soc.cores) - 1;
}

bool may_halt(const Image& firmware) {
  return firmware.find(symbols::kHaltedCores) || firmware.find(symbols::kPollLog);
}

std::string RunPlan::digest() const {
  Digest digest;
  for (const Image& image : images) add_image(digest, image);
  if (firmware) add_image(digest, *firmware);
  return digest.hex();
}

std::string RunPlan::source_digest() const {
  Digest digest;
  for (const Image& image : images) {
    if (image.elf) digest.add(*image.elf);
  }
  for (const Image& image : loadables) digest.add(*image.elf);
  if (firmware && firmware->elf) digest.add(*firmware->elf);
  return digest.hex();
}

}  // namespace vp
