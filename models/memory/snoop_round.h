#pragma once

#include <vector>

#include "models/bus/snoop_port.h"

namespace vp {

/// The coherence unit's broadcast: it asks every cache but the requester's for one line, and gathers the answers.
class SnoopRound {
 public:
  explicit SnoopRound(unsigned cores) : caches_(cores), passed_(cores + 1) {}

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

  /// The line is on its way to the LLC, or there.
  void note_write(Address line);
  /// Copies over a debug read what is newer than the LLC's data.
  void overlay(Payload& read);

 private:
  /// For debug transport alone: the last dirty line that a core was given. For a few cycles no cache has it.
  struct Passed {
    Address line = kNever;
    L1Line data{};
  };

  std::vector<SnoopPort*> caches_;
  Snoop snoop_;
  unsigned requester_ = 0;
  std::uint32_t awaited_ = 0;
  bool found_ = false;
  bool passes_dirty_ = false;
  L1Line data_{};
  /// By requester.
  std::vector<Passed> passed_;
};

}  // namespace vp
