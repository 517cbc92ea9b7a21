#include "platform/instruments/trace/code_map.h"

#include <algorithm>

#include "models/isa/instruction.h"
#include "platform/sim/pe_place.h"

namespace vp {

CodeMap::CodeMap(std::span<const Image> images) {
  for (const Image& image : images) add(image);
}

void CodeMap::add(const Image& image, std::string_view mark) {
  // A name that has a size is a function's, and wins over a linker's mark at the same address.
  std::map<Address, Routine> functions;
  for (const auto& [name, symbol] : image.symbols) {
    const auto label = image.code_labels.find(symbol.address);
    if (symbol.size == 0 || label == image.code_labels.end()) continue;
    if (name == label->second || !functions.contains(symbol.address)) {
      functions[symbol.address] = {name, symbol.address, symbol.address + symbol.size};
    }
  }

  Address covered = 0;
  for (auto label = image.code_labels.begin(); label != image.code_labels.end(); ++label) {
    const Address entry = label->first;
    const auto function = functions.find(entry);
    if (entry < covered && function == functions.end()) continue;
    Routine routine{label->second, entry, entry};
    if (function != functions.end()) {
      routine = function->second;
      // Functions can share their last part, as libgcc's do. It then belongs to the later one.
      if (entry < covered) std::prev(routines_.lower_bound(entry))->second.end = entry;
      routine.end = std::max(routine.end, covered);
    } else {
      for (const Image::Segment& segment : image.segments) {
        if (segment.executable && segment.runs_at(entry)) routine.end = segment.run_address() + segment.size;
      }
      if (const auto next = std::next(label); next != image.code_labels.end()) {
        routine.end = std::min(routine.end, next->first);
      }
    }
    covered = routine.end;
    routine.name += mark;
    if (routine.contains(entry)) routines_.emplace(entry, std::move(routine));
  }

  // Code may also run where it is loaded.
  for (const auto& [entry, label] : image.code_labels) {
    const auto linked = routines_.find(entry);
    const Address loaded = image.loaded_pc(entry);
    if (linked == routines_.end() || loaded == entry || image.linked_pc(loaded) != entry) continue;
    routines_.emplace(loaded, Routine{linked->second.name, loaded, loaded + (linked->second.end - entry)});
  }
}

const Routine* CodeMap::search(Address pc) const {
  const auto next = routines_.upper_bound(pc);
  if (next == routines_.begin() || !std::prev(next)->second.contains(pc)) return nullptr;
  return last_ = &std::prev(next)->second;
}

PeCodeMap::PeCodeMap(Apmu& apmu, const std::optional<Image>& firmware, std::span<const Image> loadables)
    : apmu_(apmu),
      firmware_image_(firmware),
      loadables_(loadables),
      firmware_(firmware ? std::span(&*firmware, 1) : std::span<const Image>()) {
  for (const Image& image : loadables) components_.push_back({image, CodeMap({&image, 1})});
}

bool PeCodeMap::Component::has(Address pc, std::uint32_t instruction) const {
  if (map.find(pc - shift) == nullptr) return false;
  const std::uint32_t word = image.code_word(pc - shift);
  return instruction == ((word & 3) == 3 ? word : isa::expand(word, isa::Isa::kRv32ImcCounters));
}

CodePlace PeCodeMap::find(Address pc, std::uint32_t instruction) {
  if (!firmware_image_ || components_.empty() || firmware_.find(pc) != nullptr) return CodePlace::in(firmware_, pc);
  for (const Component& component : components_) {
    if (component.has(pc, instruction)) return CodePlace::in(component.map, pc - component.shift);
  }

  if (std::exchange(searched_in_, apmu_.cycles()) != apmu_.cycles()) unknown_.clear();
  if (unknown_.contains(pc)) return {};
  const PeCode code = find_pe_code(apmu_, pc, *firmware_image_, loadables_);
  for (Component& component : components_) {
    if (&component.image != &code.image) continue;
    component.shift = pc - code.address;
    return CodePlace::in(component.map, code.address);
  }
  unknown_.insert(pc);
  return {};
}

}  // namespace vp
