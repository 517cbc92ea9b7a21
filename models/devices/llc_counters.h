#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "models/bus/tap.h"
#include "models/devices/peripheral.h"
#include "models/memory/axi_ids.h"

namespace vp {

/// SoC control's four counters of LLC hits and misses. They watch the links on both sides of the LLC, and so serve both
/// of its forms: a request has missed if its line was refilled under its ID before its response.
class LlcCounters final : public Peripheral {
 public:
  /// Adds the observers to the link in front of the LLC and to the one behind it.
  using Connect = std::function<void(LinkObserver& llc_link, LinkObserver& memory_link)>;

  /// `connect` is called when the counters are first enabled, so that they cost nothing until then.
  LlcCounters(const sc_core::sc_module_name& name, Clock& clock, Address base, Connect connect);

  void serialize(Archive& archive) override;

 private:
  enum class Outcome { kMiss, kHit, kNotCounted };
  struct Request {
    Address address = 0;
    Outcome outcome = Outcome::kNotCounted;
  };
  struct Counter {
    std::uint32_t value = 0;
    /// When it last rose. A read in that cycle does not yet see it.
    Cycle rose = kNever;
  };
  struct Link final : LinkObserver {
    using Handler = void (LlcCounters::*)(const Payload&, tlm::tlm_phase_enum, Cycle);
    Link(LlcCounters& counters, Handler handle) : owner(counters), handler(handle) {}
    void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
      (owner.*handler)(payload, phase, sent);
    }
    LlcCounters& owner;
    Handler handler;
  };

  void set_enabled(bool enabled);
  void on_llc_link(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent);
  void on_memory_link(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent);

  Connect connect_;
  Link llc_link_{*this, &LlcCounters::on_llc_link};
  Link memory_link_{*this, &LlcCounters::on_memory_link};
  bool enabled_ = false;
  /// What holds up to and including the cycle of the last write.
  bool was_enabled_ = false;
  Cycle written_ = 0;
  /// By the ID behind the crossbar, and by channel.
  std::array<std::array<Request, 2>, kMaxSources << kSlotBits> open_{};
  std::array<Counter, 4> counters_{};
};

}  // namespace vp
