#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/bus/cycle.h"

// What the SoC is made of, by name. It needs no SystemC, so a scenario is checked against it before anything runs.

namespace vp {

struct SocConfig;

/// Words for numbers, as scenarios and messages use them.
using Vocabulary = std::vector<std::pair<std::string, unsigned>>;

Vocabulary spu_event_words();
Vocabulary evu_event_words();

/// A bus master. The LLC's way masks and the memory SPU's packets know it by its source.
struct Manager {
  std::string name;
  unsigned source = 0;
  /// Its port of the crossbar, if that has another name.
  std::string port{};
  /// It has a port of the coherence unit instead, and so sees the cores' data caches.
  bool is_coherent = false;
};

struct AddressRange {
  std::string name;
  Address base = 0;
  Address bytes = 0;
};

/// Consecutive sources of the PLIC.
struct Interrupt {
  std::string name;
  unsigned source = 0;
  unsigned lines = 1;
};

/// An event port of the APMU, and what its packets mean.
struct EventPort {
  enum class Kind {
    /// A packet's ID is the number of one event.
    kNumbered,
    /// It has a bit for each event. `events` holds 1, 2, 4 or 8.
    kMultiHot,
    /// It has a bit for each slot. `events` holds the codes that a slot takes.
    kEvu,
    /// Numbered, with bytes or a latency as info.
    kSpu,
  };

  std::string name;
  unsigned number = 0;
  Kind kind = Kind::kNumbered;
  Vocabulary events{};
  Vocabulary sources{};
  /// The one core that it watches.
  std::optional<unsigned> core{};
  /// False if every packet has the source 0.
  bool sends_source = true;

  bool is_evu() const { return kind == Kind::kEvu; }
  bool is_spu() const { return kind == Kind::kSpu; }
  bool is_multi_hot() const { return kind == Kind::kMultiHot || is_evu(); }
};

class Topology {
 public:
  static constexpr std::string_view kPe = "pe";
  /// The port of the SPU in front of DRAM, whose sources are the managers.
  static constexpr std::string_view kMemoryPort = "memory";

  /// Each throws InputError if the name or the place is taken, or does not exist in the hardware.
  void add(Manager manager);
  void add(AddressRange range);
  void add(Interrupt interrupt);
  void add(EventPort port);

  const std::vector<Manager>& managers() const { return managers_; }
  const std::vector<AddressRange>& ranges() const { return ranges_; }
  const std::vector<Interrupt>& interrupts() const { return interrupts_; }
  /// By rising number.
  const std::vector<EventPort>& ports() const { return ports_; }

  /// Each throws InputError if there is none.
  const Manager& manager(std::string_view name) const;
  const AddressRange& range(std::string_view name) const;
  const Interrupt& interrupt(std::string_view name) const;
  const EventPort& port(std::string_view name) const;
  const EventPort& port(unsigned number) const;
  const EventPort& evu_port(unsigned core) const { return port("evu" + std::to_string(core)); }
  const EventPort& spu_port(unsigned core) const { return port("spu" + std::to_string(core)); }
  const Manager& manager(unsigned source) const;
  bool has_port(std::string_view name) const;
  /// For a manager that is added: the one after all others.
  unsigned next_source() const;

  /// The ports' numbers, such as "1 to 9, 12".
  std::string port_numbers() const;

 private:
  std::vector<Manager> managers_;
  std::vector<AddressRange> ranges_;
  std::vector<Interrupt> interrupts_;
  std::vector<EventPort> ports_;
};

/// `add_more` adds parts that the configuration does not have. The EVUs of a large SoC get the ports that are left.
Topology topology_of(const SocConfig& config, const std::function<void(Topology&)>& add_more = {});
/// That of the default configuration.
const Topology& board_topology();

}  // namespace vp
