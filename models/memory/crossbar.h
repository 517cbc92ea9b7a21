#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/bus/fifo.h"
#include "models/bus/ports.h"
#include "models/bus/round_robin.h"
#include "models/memory/atomics_unit.h"
#include "models/memory/axi_ids.h"
#include "models/memory/config.h"

namespace vp {

/// An access that no subordinate answers. It gets an error response, which CVA6 ignores.
struct UnmappedAccess {
  /// The manager's. A core's is its index.
  unsigned source = 0;
  Address address = 0;
  bool write = false;
};

/// All that lies between the managers and the subordinates: ID remapper, clock crossing, the crossbar proper and the
/// atomics adapter.
class Crossbar final : public Block {
 public:
  Crossbar(const sc_core::sc_module_name& name, Clock& clock, const CrossbarConfig& config,
           std::function<void(const UnmappedAccess&)> on_unmapped);

  /// Adds a port for the managers from `source` on, and returns its socket. If they are several, as behind the
  /// coherence unit, the bits of an ID above kCoreIdBits tell them apart.
  TargetSocket& add_manager(const std::string& name, unsigned source, unsigned sources = 1);
  /// Adds the next of those behind the first port.
  void add_source(unsigned source);
  /// Adds a subordinate, and returns the socket to bind it to.
  InitiatorSocket& add_subordinate();
  /// Routes a range to the subordinate that was added last.
  void map(Address base, Address bytes);
  /// The same for the cores' instruction fetches alone, ahead of all other ranges. There is one such range.
  void map_fetches(Address base, Address bytes);

  Cycle tick(Cycle now) override;

 private:
  static constexpr unsigned kSlots = 1U << kSlotBits;
  static constexpr unsigned kUnmapped = ~0U;

  struct Request {
    Payload* payload = nullptr;
    unsigned subordinate = kUnmapped;
  };
  /// One direction of one manager.
  struct Lane {
    /// The remapper's table: the manager's own ID for each slot in use.
    std::array<std::uint16_t, kSlots> ids{};
    std::uint32_t used_slots = 0;
    TimedFifo<Request, kSlots> requests;
    TimedFifo<Payload*, kSlots> responses;
  };
  /// What the managers have in one direction, with a bit for each.
  struct Traffic {
    std::uint32_t offered = 0;
    /// Their lanes' queues that are not empty, and when the first of each kind is due.
    std::uint32_t requesting = 0;
    std::uint32_t answered = 0;
    Cycle request_due = kNever;
    Cycle response_due = kNever;
  };
  struct Manager {
    Manager(const std::string& name, Crossbar& owner)
        : port(name.c_str(), owner, [&owner](Payload& payload) { return owner.transport_debug(payload); }) {}
    SubordinatePort port;
    std::uint32_t bit = 0;
    std::array<std::uint8_t, kMaxSources> sources{};
    unsigned source_count = 0;
    std::array<Lane, 2> lanes{};
  };
  struct Subordinate {
    Subordinate(const std::string& name, Block& owner) : port(name.c_str(), owner) {}
    bool is_silent() { return port.offer(kRead).payload() == nullptr && port.offer(kWrite).payload() == nullptr; }

    ManagerPort port;
    std::array<unsigned, 2> outstanding{};
    std::array<RoundRobin, 2> arbiters;
  };
  struct Range {
    Address base;
    Address bytes;
    unsigned subordinate;
  };

  void add_source(Manager& manager, unsigned source);
  /// From a port that the board lacks. It needs rules of its own beside atomics: it may stream without a pause, or be a
  /// device that writes to memory before it answers.
  bool is_from_added_manager(const Payload& payload) const {
    return (added_sources_ >> source_of(axi(payload).id) & 1) != 0;
  }
  const Range* find_range(Address address) const;
  unsigned transport_debug(Payload& payload);
  /// For the first manager and the first subordinate, which are by far the busiest.
  bool admit_early(Channel channel);
  bool collect_early(Channel channel);
  void admit_requests(Channel channel, Cycle now);
  /// False if it has to wait.
  bool admit_request(Manager& manager, Channel channel, Cycle at);
  void issue_requests(Channel channel, Cycle now);
  /// Whether an added manager's request, ready since `due`, must let an older atomic or load-reserved go first.
  bool yields(const Request& request, Cycle due) const;
  /// Whether a write or a load-reserved must wait for the atomic that is under way.
  bool is_locked_out(const Request& request) const;
  bool may_issue(const Request& request);
  void issue(const Request& request, Cycle now);
  void send(unsigned subordinate, Payload& payload);
  void collect_responses(Cycle now);
  void collect_response(Subordinate& subordinate, Channel channel, Cycle at);
  void queue_response(Payload& payload, Cycle now);
  void return_responses(Channel channel, Cycle now);
  void return_response(Manager& manager, Channel channel);

  CrossbarConfig config_;
  std::function<void(const UnmappedAccess&)> on_unmapped_;
  std::vector<std::unique_ptr<Manager>> managers_;
  std::array<Manager*, kMaxSources> by_source_{};
  std::uint32_t added_sources_ = 0;
  std::vector<std::unique_ptr<Subordinate>> subordinates_;
  std::vector<Range> ranges_;
  Range fetch_range_{};
  std::array<Traffic, 2> traffic_;
  /// A bit for each subordinate that offers a response.
  std::uint32_t responding_ = 0;

  AtomicsUnit atomics_;
  unsigned atomic_subordinate_ = kUnmapped;
  /// The second half of an atomic, until it can be sent.
  Payload* atomic_write_ = nullptr;
  /// A load-reserved waits for earlier writes, and the cores and the PE may start no new one meanwhile.
  bool reservation_waits_ = false;
};

}  // namespace vp
