#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "models/bus/wires.h"
#include "models/bus/word_port.h"
#include "models/monitor/apmu_state.h"
#include "models/monitor/config.h"
#include "models/monitor/pe_edit.h"
#include "models/monitor/pe_trace.h"

namespace vp {

/// What the event ports carry in one cycle. Bit 0 and element 0 are port 1.
struct PortPackets {
  std::uint32_t ports = 0;
  /// Valid where `ports` has a bit, and then not idle.
  std::array<EventPacket, VP_NUM_PORTS> packets{};

  void put(unsigned index, const EventPacket& packet) {
    ports |= 1U << index;
    packets[index] = packet;
  }
};

/// All of the APMU that runs on its own clock, at the pins of rtl/apmu/vp_apmu.sv. It knows nothing of the SoC's time.
/// It reports the PE's commits to a PeTrace.
class ApmuLogic {
 public:
  static constexpr std::uint32_t kAllPorts = (1U << VP_NUM_PORTS) - 1;
  /// A packet has changed its counters by the end of this many cycles after its own.
  static constexpr Cycle kCountCycles = 2;

  struct Response {
    std::uint32_t data = 0;
    bool error = false;
  };

  struct Inputs {
    const PortPackets* packets = nullptr;
    /// The word that the bus starts in this cycle, if any.
    const WordAccess* bus = nullptr;
    const Response* manager = nullptr;
  };

  struct Outputs {
    /// The bus's word has ended, with this data if it was a read.
    std::optional<std::uint32_t> bus{};
    /// Stays until it gets its response.
    const WordAccess* manager = nullptr;
    InterruptLines interrupts = 0;
    /// Changes whenever is_urgent() can have changed its answers.
    std::uint64_t selection = 0;
    /// How many cycles the next advance() may end, if that is more than one.
    Cycle idle_cycles = 0;
  };

  virtual ~ApmuLogic() = default;

  /// Ends `cycles` cycles, of which only the last has inputs. The result is valid until the next call.
  virtual const Outputs& advance(Cycle cycles, const Inputs& inputs) = 0;
  /// Whether this packet on port `index` + 1 needs an advance() that ends with its cycle, and the ports that can have
  /// such packets.
  virtual bool is_urgent(unsigned /*index*/, const EventPacket& /*packet*/) const { return true; }
  virtual std::uint32_t urgent_ports() const { return kAllPorts; }
  /// Takes any other packets, packed and in any order, before the next advance(). That must end at least kCountCycles
  /// after their cycles, and be idle up to there.
  virtual void count_late(unsigned /*index*/, std::span<const std::uint32_t> /*packets*/) {}

  /// Brings the trace up to date, and returns its totals with the PE's state.
  virtual PeStatus pe_status() = 0;
  /// Returns the word as it was, or nothing if the access is refused. After a write, no cycle is idle.
  virtual std::optional<std::uint32_t> debug(const WordAccess& access) = 0;
  virtual std::uint32_t take_overwritten_counters() = 0;
  virtual std::optional<std::uint32_t> read_pe_csr(unsigned number) = 0;
  /// As Apmu::edit_pe(). After it, no cycle is idle.
  virtual PeEdit edit_pe(unsigned /*number*/, std::uint32_t /*value*/) { return PeEdit::kUnsupported; }
  /// None while the PE starts, stops, traps, or is in the middle of an instruction that acts outside it.
  virtual std::optional<ApmuState> state() = 0;
  /// Before the first cycle.
  virtual void restore(const ApmuState& state) = 0;
};

}  // namespace vp
