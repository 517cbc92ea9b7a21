// Writes the files of --trace.

#include <fmt/compile.h>
#include <fmt/core.h>

#include <array>
#include <deque>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "common/text.h"
#include "models/isa/disassemble.h"
#include "models/isa/instruction.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/trace/code_map.h"
#include "platform/instruments/trace/core_code.h"
#include "platform/instruments/trace/step_log.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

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

/// The instruction trace of one hart or the PE, in the format of docs/debugging.md.
class TraceFile {
 public:
  TraceFile(const std::filesystem::path& path, isa::Isa isa)
      : file_(path, kTraceHint), isa_(isa), listings_(kListings) {
    file_.write(fmt::format("#{:>9}  mode  {}  effects\n", "cycle", columns("pc", "function", "instruction")));
  }

  void start_with(const std::array<std::uint64_t, isa::kRegisters>& registers) { registers_ = registers; }
  /// For a step outside the window.
  void skip(const Step& step) { registers_[step.rd] = step.rd != 0 ? step.result : 0; }

  void write(const Step& step, CodePlace place) {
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

  void close() { file_.close(); }

 private:
  /// The part of a line that is the same each time that an instruction is executed.
  struct Listing {
    Address pc = kNever;
    CodePlace place;
    isa::Instruction decoded;
    std::string text;
  };

  const Listing& listing_of(const Step& step, CodePlace place) {
    Listing& listing = listings_[step.pc / 2 % kListings];
    if (listing.pc != step.pc || listing.place != place || listing.decoded.bits != step.instruction) {
      listing = {step.pc, place, isa::decode(step.instruction, isa_),
                 columns(step.pc, place, isa::disassemble(step.instruction, step.pc, isa_))};
    }
    return listing;
  }

  void add_access(const Step& step, const isa::Instruction& decoded) {
    const auto out = std::back_inserter(line_);
    const Address address = isa_ == isa::Isa::kRv64Gc ? registers_[decoded.rs1] + decoded.imm : step.address;
    if (decoded.unit == isa::Unit::kLoad) {
      fmt::format_to(out, FMT_COMPILE("  load [{:#x}]"), step.address);
    } else if (decoded.unit == isa::Unit::kStore) {
      fmt::format_to(out, FMT_COMPILE("  store [{:#x}]={:#x}"), address, low_bytes(step.stored, decoded.bytes));
      if (address != step.address) fmt::format_to(out, "  physical {:#x}", step.address);
    } else if (decoded.unit == isa::Unit::kAtomic) {
      fmt::format_to(out, "  atomic [{:#x}]", address);
    }
  }

  OutputFile file_;
  isa::Isa isa_;
  /// A core reports neither an atomic's address nor a store's virtual one, so they are worked out from these.
  std::array<std::uint64_t, isa::kRegisters> registers_{};
  /// A direct-mapped cache.
  std::vector<Listing> listings_;
  std::string line_;
};

class InstructionTrace final : public Instrument {
 public:
  explicit InstructionTrace(Simulation& run) : run_(run) {
    for (unsigned hart = 0; hart < soc_.cores(); ++hart) harts_.emplace_back(run, hart, window_.to);
    soc_.apmu.add_observer(pe_steps_);
  }

  void start() override {
    for (unsigned hart = 0; hart < soc_.cores(); ++hart) harts_[hart].file.start_with(run_.registers(hart));
  }

  Cycle due() const override { return opened_ ? kNever : window_.from; }

  void serve() override {
    const Cycle elapsed = soc_.clock.elapsed();
    if (!opened_ && elapsed >= window_.from) {
      opened_ = true;
      // The twin may be skipping a loop of the PE by now. Any debug write ends that, and this one changes nothing.
      soc_.poke32(VP_APMU_BOOT_ADDRESS, soc_.peek32(VP_APMU_BOOT_ADDRESS));
    }
    // The last cycle waits: if the run ends in it, not all of it counts.
    if (elapsed != 0) write_before(elapsed - 1);
  }

  void finish(RunResult& result) override {
    for (unsigned hart = 0; hart < soc_.cores(); ++hart) {
      harts_[hart].most_instructions = result.cores[hart].whole_run.instructions;
    }
    write_before(result.cycles);
    for (Hart& hart : harts_) hart.file.close();
    pe_file_.close();
    if (result.cycles <= window_.from) result.warnings.push_back(missed_window("--trace", window_, result.cycles));
  }

 private:
  struct Hart {
    Hart(Simulation& run, unsigned hart, Cycle end)
        : steps(run, hart, end), file(run.folder / fmt::format("hart{}.trace", hart), isa::Isa::kRv64Gc) {}

    HartSteps steps;
    TraceFile file;
    std::uint64_t instructions = 0;
    std::uint64_t most_instructions = kNever;
  };

  void write_before(Cycle cycle) {
    for (Hart& hart : harts_) {
      hart.steps.take(cycle, [&](const Step& step) {
        if (step.kind == Step::Kind::kInstruction && ++hart.instructions > hart.most_instructions) return;
        if (!window_.contains(step.cycle)) return hart.file.skip(step);
        hart.file.write(step, code_.find(step));
      });
    }
    pe_steps_.take(cycle, [&](const Step& step) {
      if (window_.contains(step.cycle)) pe_file_.write(step, pe_code_.find(step.pc, step.instruction));
    });
  }

  Simulation& run_;
  Soc& soc_ = run_.soc;
  CycleWindow window_ = *run_.plan.config.debug.trace;
  bool opened_ = window_.from == 0;
  CoreCode code_{run_.plan};
  PeCodeMap pe_code_{soc_.apmu, run_.plan.firmware, run_.plan.loadables};
  std::deque<Hart> harts_;
  PeSteps pe_steps_{window_.to, [this](const PeLoop&) { return !opened_; }};
  TraceFile pe_file_{run_.folder / "pe.trace", isa::Isa::kRv32ImcCounters};
};

}  // namespace

void register_trace(Registry& registry) {
  std::vector<std::string> files = {"pe.trace"};
  for (unsigned hart = 0; hart < VP_MAX_CORES; ++hart) files.push_back(fmt::format("hart{}.trace", hart));
  registry.instruments.push_back({.files = files, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.trace ? attach<InstructionTrace>(run) : nullptr;
                                  }});
}

}  // namespace vp
