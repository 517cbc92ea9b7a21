#include "platform/guest/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "models/monitor/errata.h"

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

struct Memory {
  const char* name;
  Address base;
  Address bytes;

  bool holds(Address address, Address size) const { return address - base < bytes && size <= base + bytes - address; }
};

constexpr Memory kSram = {"SRAM", VP_SRAM_BASE, VP_SRAM_SIZE};
constexpr Memory kDram = {"DRAM", VP_DRAM_BASE, VP_DRAM_SIZE};
Memory ispm_of(const ApmuConfig& apmu) { return {"ISPM", VP_ISPM_BASE, apmu.ispm_bytes}; }
Memory dspm_of(const ApmuConfig& apmu) { return {"DSPM", apmu.dspm_base(), apmu.dspm_bytes}; }

std::string range_text(Address base, Address bytes) {
  return fmt::format("{:#010x}..{:#010x}", base, base + bytes - 1);
}

std::string link_hint(const char* script) {
  return fmt::format("link with -T {}, or give the .c file instead", (data_dir() / "firmware/sdk" / script).string());
}

[[noreturn]] void fail_outside(const Image& image, const std::string& cause, const std::vector<Memory>& memories,
                               const char* script) {
  std::vector<std::string> map;
  map.reserve(memories.size());
  for (const Memory& memory : memories) {
    map.push_back(fmt::format("{} is {}", memory.name, range_text(memory.base, memory.bytes)));
  }
  throw InputError(cause, {.where = image.name, .notes = map, .hint = link_hint(script)});
}

void check_segments(const Image& image, const std::vector<Memory>& memories, const char* script) {
  for (const Image::Segment& segment : image.segments) {
    if (std::ranges::none_of(memories, [&](const Memory& m) { return m.holds(segment.address, segment.size); })) {
      fail_outside(image,
                   fmt::format("the segment at {} lies outside memory", range_text(segment.address, segment.size)),
                   memories, script);
    }
  }
}

void check_fits(const Image& image, const Image::Segment& segment, const Memory& memory, const char* key,
                Address largest) {
  if (!memory.holds(segment.address, 1) || memory.holds(segment.address, segment.size)) return;
  const Address needed = segment.end() - memory.base;
  std::string hint = "make the firmware smaller";
  if (needed <= largest) hint += fmt::format(", or use --set {}={}", key, std::bit_ceil(needed));
  throw InputError(
      fmt::format("the firmware needs {} bytes of {}, which has {} bytes", needed, memory.name, memory.bytes),
      {.where = image.name, .hint = hint});
}

}  // namespace

void lay_out_segments(Image& image, Processor processor) {
  processor == Processor::kPe ? lay_out_for_pe(image) : lay_out_for_core(image);
}

void check_core_image(const Image& image, const ApmuConfig& apmu) {
  check_segments(image, {ispm_of(apmu), dspm_of(apmu), kSram, kDram}, "host.ld");
  if (!kSram.holds(image.entry, 2) && !kDram.holds(image.entry, 2)) {
    fail_outside(image, fmt::format("the entry point {:#x} is not in memory that the cores execute from", image.entry),
                 {kSram, kDram}, "host.ld");
  }
}

void check_pe_image(const Image& image, const ApmuConfig& apmu) {
  for (const Image::Segment& segment : image.segments) {
    const bool is_data = !segment.executable && !segment.copied;
    if (is_data && segment.address >= VP_DSPM_BASE && segment.address < apmu.dspm_base()) {
      throw InputError(fmt::format("the firmware's data are at {:#x}, but an ISPM of {} bytes moves the DSPM to {:#x}",
                                   segment.address, apmu.ispm_bytes, apmu.dspm_base()),
                       {.where = image.name,
                        .hint = fmt::format("link it again, with -Wl,--defsym=VP_DSPM_START={:#x} if it uses pe.ld",
                                            apmu.dspm_base())});
    }
    check_fits(image, segment, ispm_of(apmu), "apmu.ispm_bytes", VP_ISPM_MAX_SIZE);
  }
  for (const Image::Segment& segment : image.segments) {
    check_fits(image, segment, dspm_of(apmu), "apmu.dspm_bytes", VP_DSPM_MAX_SIZE);
  }
  check_segments(image, {ispm_of(apmu), dspm_of(apmu)}, "pe.ld");
  if (!overlaps(image, VP_ISPM_BASE, 1)) {
    fail_outside(image, "the firmware has no code at the base of the ISPM, where the PE starts", {ispm_of(apmu)},
                 "pe.ld");
  }
}

void check_apart(const Image& one, const Image& other) {
  if (one.is_process) return;
  for (const Image::Segment& segment : one.segments) {
    if (!overlaps(other, segment.address, segment.size)) continue;
    throw InputError(
        fmt::format("the segment at {} overlaps {}", range_text(segment.address, segment.size), other.name),
        {.where = one.name, .hint = "link the two at different addresses; a .c file is placed automatically"});
  }
}

bool overlaps(const Image& image, Address base, Address bytes) {
  return !image.is_process && std::ranges::any_of(image.segments, [&](const Image::Segment& segment) {
    return segment.address < base + bytes && base < segment.end();
  });
}

}  // namespace vp
