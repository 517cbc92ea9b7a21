#pragma once

#include <algorithm>
#include <vector>

#include "models/bus/snoop_port.h"

namespace vp {

/// The coherence unit's broadcast: it asks every cache but the requester's for one line, and gathers the answers.
class SnoopRound {
 public:
  explicit SnoopRound(unsigned cores) : caches_(cores), passed_(cores + 1), glances_(cores + 1) {}

  void connect(unsigned core, SnoopPort& cache) { caches_.at(core) = &cache; }

  /// A requester beyond the cores has no cache. `at` is as for SnoopPort::send().
  void begin(unsigned requester, Address line, Coherence kind, Cycle at);
  /// Takes the answers that have come, and says whether all have.
  bool complete(Cycle now);

  /// Some cache had the line, which data() then is.
  bool found() const { return found_; }
  /// Its holder has dropped it dirty, so the requester or the LLC must get it.
  bool passes_dirty() const { return passes_dirty_; }
  const L1Line& data() const { return data_; }

  /// A core's instruction fill leaves for the LLC. It is no snoop, and may come at any time in a round.
  void begin_fetch(unsigned core, Address line, Cycle now);
  /// Copies over the response the line that was dirty when it left. A look only now would miss one that has been
  /// written back in between.
  void end_fetch(unsigned core, Payload& response) {
    const Glance& glance = glances_[place_of(core)];
    if (glance.dirty) copy_overlap(response, glance.line, *glance.dirty);
  }

  /// The line is on its way to the LLC, or there.
  void note_write(Address line);
  /// Copies over a debug read what is newer than the LLC's data.
  void overlay(Payload& read);

 private:
  /// For debug transport and instruction fills: the last dirty line that a core was given. For a few cycles no cache
  /// has it.
  struct Passed {
    Address line = kNever;
    L1Line data{};
  };

  /// Those without a cache share one.
  unsigned place_of(unsigned requester) const { return std::min<unsigned>(requester, caches_.size()); }

  std::vector<SnoopPort*> caches_;
  Snoop snoop_;
  unsigned requester_ = 0;
  std::uint32_t awaited_ = 0;
  bool found_ = false;
  bool passes_dirty_ = false;
  L1Line data_{};
  /// By requester.
  std::vector<Passed> passed_;
  /// By core, since each has one instruction fill at a time.
  std::vector<Glance> glances_;
};

}  // namespace vp
