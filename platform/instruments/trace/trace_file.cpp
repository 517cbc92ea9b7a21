#include "platform/instruments/trace/trace_file.h"

#include <fmt/compile.h>

#include <iterator>

#include "common/text.h"
#include "models/isa/disassemble.h"
#include "platform/guest/trap_text.h"

namespace vp {
namespace {

constexpr std::size_t kListings = 4096;
constexpr std::size_t kLongestName = 200;
constexpr std::string_view kTraceHint = "trace fewer cycles with --trace FROM:TO";

std::string columns(std::string_view pc, std::string_view function, std::string_view instruction) {
  return fmt::format("{:>8}  {:<28}  {:<26}", pc, function, instruction);
}

std::string columns(Address pc, CodePlace place, std::string_view instruction) {
  std::string function = place.routine != nullptr ? printable(place.routine->name, kLongestName) : "?";
  if (place.offset != 0) function += fmt::format("+{:#x}", place.offset);
  return columns(fmt::format("{:08x}", pc), function, instruction);
}

std::uint64_t low_bytes(std::uint64_t value, unsigned bytes) { return value & ~0ULL >> (64 - 8 * bytes); }

}  // namespace

TraceFile::TraceFile(const std::filesystem::path& path, isa::Isa isa)
    : file_(path, kTraceHint), isa_(isa), listings_(kListings) {
  file_.write(fmt::format("#{:>9}  mode  {}  effects\n", "cycle", columns("pc", "function", "instruction")));
}

const TraceFile::Listing& TraceFile::listing_of(const Step& step, CodePlace place) {
  Listing& listing = listings_[step.pc / 2 % kListings];
  if (listing.pc != step.pc || listing.place != place || listing.decoded.bits != step.instruction) {
    listing = {step.pc, place, isa::decode(step.instruction, isa_),
               columns(step.pc, place, isa::disassemble(step.instruction, step.pc, isa_))};
  }
  return listing;
}

void TraceFile::write(const Step& step, CodePlace place) {
  if (step.kind != Step::Kind::kInstruction && step.kind != Step::Kind::kTrap) return;
  const bool traps = step.kind == Step::Kind::kTrap;
  line_.clear();
  const auto out = std::back_inserter(line_);
  fmt::format_to(out, FMT_COMPILE("{:>10}  {}     "), step.cycle, traps ? '-' : "US?M"[step.privilege]);
  if (traps) {
    line_ += columns(step.pc, place, "trap: " + cause_text(step.result, step.address));
  } else {
    const Listing& listing = listing_of(step, place);
    line_ += listing.text;
    if (step.rd != 0) fmt::format_to(out, FMT_COMPILE("  {}={:#x}"), isa::register_name(step.rd), step.result);
    add_access(step, listing.decoded);
    skip(step);
  }
  line_.resize(line_.find_last_not_of(' ') + 1);
  line_ += '\n';
  file_.write(line_);
}

void TraceFile::add_access(const Step& step, const isa::Instruction& decoded) {
  const auto out = std::back_inserter(line_);
  const Address address = isa_ == isa::Isa::kRv64Imac ? registers_[decoded.rs1] + decoded.imm : step.address;
  if (decoded.unit == isa::Unit::kLoad) {
    fmt::format_to(out, FMT_COMPILE("  load [{:#x}]"), step.address);
  } else if (decoded.unit == isa::Unit::kStore) {
    fmt::format_to(out, FMT_COMPILE("  store [{:#x}]={:#x}"), address, low_bytes(step.stored, decoded.bytes));
    if (address != step.address) fmt::format_to(out, "  physical {:#x}", step.address);
  } else if (decoded.unit == isa::Unit::kAtomic) {
    fmt::format_to(out, "  atomic [{:#x}]", address);
  }
}

}  // namespace vp
