#pragma once

#include <map>
#include <vector>

#include "models/monitor/apmu.h"
#include "tests/models/monitor/recorder.h"
#include "tests/models/monitor/rv32.h"
#include "tests/support/bus_driver.h"
#include "tests/support/errata_under_test.h"
#include "tests/support/kernel.h"

namespace vp::test {

/// The RTL, unless the environment has VP_TEST_FIDELITY=fast. CTest runs the monitor's tests both ways.
Fidelity fidelity_under_test();

template <typename Config>
Config with_fidelity(Config config, Fidelity fidelity) {
  config.fidelity = fidelity;
  return config;
}

inline constexpr std::uint32_t kPending = VP_COUNTER_PENDING;
inline constexpr std::uint32_t kOverflow = VP_COUNTER_OVERFLOW;
inline constexpr std::uint32_t kIrqEnable = 1U << VP_INFO_IRQ_ENABLE_SHIFT;

constexpr Address counter(unsigned index, unsigned offset = VP_COUNTER_VALUE) {
  return VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * index + offset;
}

/// Event Sel for one event ID on one port, from any source.
constexpr std::uint32_t select(unsigned port, unsigned id) { return port << 20 | 0xF << 16 | id << 4 | 0xF; }

struct Operation {
  unsigned opcode = VP_OP_ADD;
  unsigned start = 0;
  unsigned end = 16;
  unsigned lower = 0;
  unsigned upper = 0;

  std::uint32_t event_info() const { return 1U << 23 | upper << 19 | lower << 15 | opcode << 10 | end << 5 | start; }
};

/// Puts packets on the APMU's ports in given cycles.
class PacketSource : public Block {
 public:
  PacketSource(const sc_core::sc_module_name& name, Clock& clock, Apmu& apmu) : Block(name, clock), apmu_(apmu) {}
  /// `cycle` is later than the next one to be simulated.
  void put(Cycle cycle, unsigned port, const EventPacket& packet);
  Cycle tick(Cycle now) override;

 private:
  Apmu& apmu_;
  std::multimap<Cycle, std::pair<unsigned, EventPacket>> script_;
};

/// What lies behind the APMU's manager port: bytes, and an error for any address from kFaulty up.
class OutsideMemory : public Block {
 public:
  static constexpr Address kFaulty = 0xF0000000;
  struct Access {
    Channel channel;
    Address address;
    unsigned bytes;
    bool operator==(const Access&) const = default;
  };

  using Block::Block;
  Cycle tick(Cycle now) override;

  SubordinatePort port{"port", *this};
  std::map<Address, std::uint8_t> bytes;
  std::vector<Access> accesses;
};

/// An APMU with something on each of its ports.
struct ApmuBench : PeObserver {
  explicit ApmuBench(const ApmuConfig& config = {.errata = errata_under_test()}, const ClockConfig& clock_config = {},
                     Fidelity fidelity = fidelity_under_test());

  Cycle now() const { return clock.elapsed(); }
  /// Simulates up to the start of `cycle`.
  void run_to(Cycle cycle);
  /// What a register holds in `cycle`.
  std::uint32_t peek_in(Cycle cycle, Address address);
  /// Queues a bus write that, if nothing holds it up, competes in `cycle` and shows in the one after.
  const Transfer& write_in(Cycle cycle, Address address, std::uint32_t value);
  void configure(unsigned index, std::uint32_t event_sel, std::uint32_t event_info = 0);

  void poke32(Address address, std::uint32_t value);
  void load(const rv32::Code& code, Address address = VP_ISPM_BASE);
  /// Loads the code and releases the PE, both in no time.
  void start(const rv32::Code& code);
  /// The last value that the PE wrote to a register.
  std::uint32_t x(unsigned index) const;
  /// The cycles in which the instruction at this word of the ISPM retired or trapped.
  std::vector<Cycle> commits_of(unsigned word) const;

  void on_commit(const PeCommit& commit, Cycle now) override { commits.emplace_back(now, commit); }

  FreshKernel kernel;
  Clock clock;
  BusDriver bus{"bus", clock};
  Apmu apmu;
  PacketSource packets{"packets", clock, apmu};
  OutsideMemory outside{"outside", clock};
  Recorder<InterruptLines> interrupts;
  std::vector<std::pair<Cycle, PeCommit>> commits;
};

}  // namespace vp::test
