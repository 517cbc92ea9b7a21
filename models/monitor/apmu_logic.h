#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/monitor/config.h"
#include "models/monitor/pe_status.h"

namespace vp {

/// All of the APMU that runs on its own clock, at the pins of rtl/apmu/vp_apmu.sv. It knows nothing of the SoC's time.
class ApmuLogic {
 public:
  struct Response {
    std::uint32_t data = 0;
    bool error = false;
  };

  struct Inputs {
    /// Packed. Element 0 is port 1.
    std::array<std::uint32_t, VP_NUM_PORTS> packets{};
    /// The word that the bus starts in this cycle, if any.
    const WordAccess* bus = nullptr;
    std::optional<Response> manager{};
  };

  struct Outputs {
    /// The bus's word has ended, with this data if it was a read.
    std::optional<std::uint32_t> bus{};
    /// Stays until it gets its response.
    std::optional<WordAccess> manager{};
    InterruptLines interrupts = 0;
    bool retired = false;
    bool trapped = false;
  };

  virtual ~ApmuLogic() = default;

  /// Ends `cycles` cycles, of which only the last has inputs. More than one only up to idle_cycles().
  virtual Outputs advance(Cycle cycles, const Inputs& inputs) = 0;
  virtual Cycle idle_cycles() const = 0;
  /// What retired or trapped in the last cycle.
  virtual PeCommit commit() const = 0;
  /// Without the totals of instructions and traps.
  virtual PeStatus pe_state() const = 0;

  /// Returns the word as it was, or nothing if the access is refused.
  virtual std::optional<std::uint32_t> debug(const WordAccess& access) = 0;
  virtual std::uint32_t take_overwritten_counters() = 0;
};

}  // namespace vp
