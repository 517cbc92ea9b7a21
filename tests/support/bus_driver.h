#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "models/bus/ports.h"

namespace vp::test {

/// A transaction as its manager saw it.
struct Transfer {
  Channel channel = kRead;
  Address address = 0;
  /// Its size sets the length. After the response: what was read, or an atomic's old value.
  std::vector<std::uint8_t> data{};
  AxiFields axi{};
  Cycle not_before = 0;

  Cycle sent = kNever;
  /// The cycle in which the first R beat or B was visible.
  Cycle answered = kNever;
  bool ok = false;

  bool done() const { return answered != kNever; }
  Cycle latency() const { return answered - sent; }
  std::uint64_t value() const;
};

Transfer read_of(Address address, unsigned bytes, AxiFields axi = {});
Transfer write_of(Address address, unsigned bytes, std::uint64_t value, AxiFields axi = {});

/// A manager for tests. It sends each channel's transfers in order, as fast as they are accepted.
class BusDriver : public Block {
 public:
  using Block::Block;

  /// Queues a transfer; the reference stays valid.
  const Transfer& post(Transfer transfer);
  /// Runs the clock until every transfer is answered; throws if that takes too long.
  void drain();

  const Transfer& run(Transfer transfer);
  std::uint32_t read32(Address address) { return run(read_of(address, 4)).value(); }
  std::uint64_t read64(Address address) { return run(read_of(address, 8)).value(); }
  void write32(Address address, std::uint32_t value) { run(write_of(address, 4, value)); }
  void write64(Address address, std::uint64_t value) { run(write_of(address, 8, value)); }

  /// Debug transport; these throw if it is refused.
  std::uint32_t peek32(Address address);
  void poke(Address address, std::vector<std::uint8_t> data);

  Cycle tick(Cycle now) override;

  ManagerPort port{"port", *this};

 private:
  PayloadPool pool_;
  std::deque<Transfer> transfers_;
  std::array<std::deque<Transfer*>, 2> waiting_;
  std::map<const Payload*, Transfer*> in_flight_;
};

}  // namespace vp::test
