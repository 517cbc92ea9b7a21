#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "platform/instruments/host/guest_files.h"
#include "platform/instruments/host/guest_memory.h"
#include "platform/sim/simulation.h"

namespace vp::host {

/// A request that ends the run. The text follows "hart 0 at pc ... ".
struct Unserved : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Who makes a request, and what both protocols do for it. A failure throws CallError.
struct Caller {
  Simulation& run;
  unsigned hart;
  const ProgramInputs& inputs;
  GuestFiles& files;
  GuestMemory memory;

  std::string path(Address address, std::uint64_t size) const;
  /// Each returns how many bytes it moved. Without an `offset` it advances the file's position.
  std::uint64_t read(std::uint64_t descriptor, Address buffer, std::uint64_t count, Offset offset = {}) const;
  std::uint64_t write(std::uint64_t descriptor, Address buffer, std::uint64_t count, Offset offset = {}) const;
  /// The code is a C program's int.
  void exit(std::uint64_t code) const { run.harts[hart].exit(static_cast<std::uint32_t>(code)); }
};

}  // namespace vp::host
