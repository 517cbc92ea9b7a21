#pragma once

#include <optional>
#include <vector>

#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/bus/word_port.h"
#include "models/memory/config.h"
#include "models/memory/llc_directory.h"
#include "models/registers/register_map.h"

namespace vp {

/// What both forms of the last-level cache have in common: the sockets, and debug transport.
class LlcBlock : public Block {
 public:
  /// For DRAM and the scratchpad window.
  TargetSocket& bus() { return in.socket; }
  /// For the LLC's page and the SoC control page.
  TargetSocket& registers() { return register_port.socket(); }
  InitiatorSocket& memory() { return out.socket; }

 protected:
  LlcBlock(const sc_core::sc_module_name& name, Clock& clock, const LlcConfig& config);

  virtual std::uint8_t* line_bytes(unsigned line) = 0;
  /// Performs the access in no time. No value if it would have to wait.
  virtual std::optional<std::uint32_t> debug_register(const WordAccess& access) = 0;
  /// Ends the word that waits at `register_port`.
  void complete_register(const WordAccess& access, std::uint32_t read_data);

  unsigned line_of(unsigned set, unsigned way) const { return set * ways_ + way; }
  /// The line after the last carries the data that is not cached.
  unsigned bypass_line() const { return holds_.size(); }

  /// The directory changes before any data moves, so debug transport must be told whose data a line really holds.
  void begin_refill(unsigned line, Address address);
  void end_refill() { half_filled_ = bypass_line(); }
  void forget(unsigned line) { holds_[line] = kNothing; }

  /// Memory traffic goes through these two, so that a debug write also reaches the data that is on its way.
  void send_to_memory(Payload& payload);
  void finish_memory_response(Channel channel, Cycle cycles_left = 0);

  PayloadPool pool;
  SubordinatePort in;
  WordPort register_port;
  ManagerPort out{"memory", *this};
  /// Set by each debug write to memory.
  bool poked = false;

 private:
  static constexpr Address kNothing = 1;  // Not the address of any line.

  unsigned transport_debug(Payload& payload);
  unsigned debug_scratchpad(Payload& payload, Address offset);
  void patch_memory_traffic(const Payload& write);
  std::uint32_t peek_register(Address address) { return debug_register({.address = address}).value_or(0); }

  unsigned ways_;
  unsigned sets_;
  std::vector<Address> holds_;
  unsigned half_filled_;
  std::array<Fifo<Payload*, 8>, 2> at_memory_;
  RegisterMap register_map_;
};

/// AxSIZE: a single beat is as narrow as its bytes allow.
unsigned axi_size_of(const Payload& payload);
/// The bytes that a read asks for, as far as AXI tells.
inline unsigned axi_read_bytes(Address address, unsigned beats, unsigned size) {
  return (beats << size) - address % (1U << size);
}

}  // namespace vp
