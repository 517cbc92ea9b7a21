#include "platform/guest/segment_layout.h"

#include <algorithm>
#include <utility>

#include "models/monitor/errata.h"
#include "platform/guest/placement.h"

namespace vp {
namespace {

using Segment = Image::Segment;

/// A run address that is not must be a virtual one.
bool is_in_memory(Address address) {
  return address - VP_DRAM_BASE < VP_DRAM_SIZE || address - VP_SRAM_BASE < VP_SRAM_SIZE ||
         address - VP_ISPM_BASE < VP_ISPM_MAX_SIZE + VP_DSPM_MAX_SIZE;
}

/// Code for the board's PE is linked a word below the ISPM, and loaded at its base whether or not the file says so.
void move_board_code(Image& image) {
  constexpr Address kOffset = kBoardErrata.fetch_offset();
  constexpr Address kIspmBytes = VP_DSPM_BASE - VP_ISPM_BASE;
  const auto is_in_ispm = [](const Segment& segment) { return segment.run_address() - VP_ISPM_BASE < kIspmBytes; };
  const Address first = std::ranges::min(image.segments, {}, &Segment::run_address).run_address();
  // The published firmware's linker script has the ISPM of an older map, where the DSPM was at today's ISPM.
  const bool has_older_base =
      first + kOffset == VP_ISPM_BASE - kIspmBytes && std::ranges::none_of(image.segments, is_in_ispm);
  if (first + kOffset != VP_ISPM_BASE && !has_older_base) return;

  image.code_offset = kOffset;
  for (Segment& segment : image.segments) {
    const Address offset = segment.run_address() - first;
    segment.executable |= offset == 0;
    if (offset >= kIspmBytes && !(segment.executable && segment.address < VP_DSPM_BASE)) continue;
    segment.address = VP_ISPM_BASE + offset;
    segment.run_offset = first - VP_ISPM_BASE;
  }
}

/// The board's loader puts the PE's data at their run address. Start-up code that copies them finds them too.
void lay_out_for_pe(Image& image) {
  move_board_code(image);
  std::vector<Segment> originals;
  for (Segment& segment : image.segments) {
    if (segment.executable || segment.run_offset == 0 || segment.run_address() < VP_DSPM_BASE) continue;
    originals.push_back({segment.address, segment.bytes.size(), segment.bytes, false, segment.run_offset, true});
    segment.address += std::exchange(segment.run_offset, 0);
  }
  for (Segment& original : originals) {
    if (original.size != 0 && is_in_memory(original.address) && !overlaps(image, original.address, original.size))
      image.segments.push_back(std::move(original));
  }
  image.entry = image.loaded_pc(image.entry);
}

void lay_out_for_core(Image& image) {
  // Nothing has been copied or mapped when the first instruction runs.
  const auto has_entry = [&image](const Segment& segment) {
    return segment.executable && image.entry - segment.address < segment.bytes.size();
  };
  if (std::ranges::none_of(image.segments, has_entry)) image.entry = image.loaded_pc(image.entry);
  const auto start_up = std::ranges::find_if(image.segments, has_entry);
  const Address start_up_offset = start_up != image.segments.end() ? start_up->run_offset : 0;

  for (Segment& segment : std::exchange(image.segments, {})) {
    const bool needs_room = segment.run_offset != 0 && is_in_memory(segment.run_address());
    const Segment room{segment.run_address(), segment.size, {}};
    // What is as far from its run address as the start-up code may be mapped there just as well as copied.
    segment.copied = needs_room && (segment.run_offset != start_up_offset || !is_in_memory(segment.end() - 1));
    if (segment.copied) segment.size = segment.bytes.size();  // The load address of .bss means nothing.
    if (segment.size != 0) image.segments.push_back(std::move(segment));
    if (needs_room) image.segments.push_back(room);
  }
}

}  // namespace

void lay_out_segments(Image& image, Processor processor) {
  processor == Processor::kPe ? lay_out_for_pe(image) : lay_out_for_core(image);
}

}  // namespace vp
