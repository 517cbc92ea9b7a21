#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "common/output_file.h"
#include "models/isa/instruction.h"
#include "platform/instruments/trace/code_map.h"
#include "platform/instruments/trace/step_log.h"

namespace vp {

/// The instruction trace of one hart or the PE, in the format of docs/debugging.md.
class TraceFile {
 public:
  TraceFile(const std::filesystem::path& path, isa::Isa isa);

  /// For a step outside the window.
  void skip(const Step& step) { registers_[step.rd] = step.rd != 0 ? step.result : 0; }
  void write(const Step& step, CodePlace place);
  void close() { file_.close(); }

 private:
  /// The part of a line that is the same each time that an instruction is executed.
  struct Listing {
    Address pc = kNever;
    CodePlace place;
    isa::Instruction decoded;
    std::string text;
  };

  const Listing& listing_of(const Step& step, CodePlace place);
  void add_access(const Step& step, const isa::Instruction& decoded);

  OutputFile file_;
  isa::Isa isa_;
  /// A core reports neither an atomic's address nor a store's virtual one, so they are worked out from these.
  std::array<std::uint64_t, 32> registers_{};
  /// A direct-mapped cache.
  std::vector<Listing> listings_;
  std::string line_;
};

}  // namespace vp
