#pragma once

#include <cstdint>
#include <optional>

#include "models/bus/ports.h"

namespace vp {

/// AR or AW.
struct AxiAddressPins {
  bool valid = false;
  std::uint8_t id = 0;
  Address address = 0;
  std::uint8_t len = 0;
  std::uint8_t size = 0;
  bool lock = false;
  std::uint8_t atop = 0;
  /// A vp_ace_pkg::read_kind_e, for the data cache's ID.
  std::uint8_t read_kind = 0;
};

struct AxiManagerPins {
  AxiAddressPins ar;
  AxiAddressPins aw;
  bool w_valid = false;
  std::uint64_t w_data = 0;
  bool r_ready = false;
  bool b_ready = false;
};

struct AxiSubordinatePins {
  bool ar_ready = false;
  bool aw_ready = false;
  bool w_ready = false;
  bool r_valid = false;
  bool r_last = false;
  bool r_shared = false;
  std::uint8_t r_id = 0;
  std::uint64_t r_data = 0;
  bool b_valid = false;
  bool b_exokay = false;
  std::uint8_t b_id = 0;

  bool operator==(const AxiSubordinatePins&) const = default;
};

/// Turns a CVA6's AXI pins into TLM phases. In each cycle: drive(), evaluate the RTL, sample().
/// CVA6 gives W only after AW is accepted, so a write is collected here and goes on the link with its last beat.
class AxiPinAdapter {
 public:
  explicit AxiPinAdapter(ManagerPort& port) : port_(port) {}

  const AxiSubordinatePins& drive();
  void sample(const AxiManagerPins& pins);

  bool idle() const { return reads_ == 0 && !writing(); }
  bool writing() const { return unanswered_writes_ != 0 || atomic_result_.has_value(); }
  /// The line that has left the data cache and may not have reached the LLC yet, or null.
  const Payload* write_back() const { return write_back_; }

 private:
  struct AtomicResult {
    std::uint8_t id;
    std::uint64_t data;
  };

  Payload& make_payload(Channel channel, const AxiAddressPins& pins);
  void sample_reads(const AxiManagerPins& pins);
  void sample_writes(const AxiManagerPins& pins);

  ManagerPort& port_;
  PayloadPool pool_;
  AxiSubordinatePins driven_;

  bool ar_sent_ = false;
  unsigned reads_ = 0;
  unsigned r_beat_ = 0;

  Payload* collecting_ = nullptr;
  unsigned w_beat_ = 0;
  /// The data cache has one at a time. It drops the line with the last W beat.
  const Payload* write_back_ = nullptr;
  unsigned unanswered_writes_ = 0;
  /// An atomic is answered on B and then on R.
  std::optional<AtomicResult> atomic_result_;
};

}  // namespace vp
