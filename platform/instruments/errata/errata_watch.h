#pragma once

#include <fmt/core.h>

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/bus/word_port.h"
#include "models/core/core_observer.h"
#include "models/monitor/apmu.h"
#include "platform/guest/image.h"

namespace vp {

/// With the errata off, finds the first place where software leans on each thing that the board does differently.
/// With them on, it tells only of firmware that is linked for the other fetch.
class ErrataWatch final : PeObserver, ApmuObserver {
 public:
  /// `firmware` is null if the platform loads none. `programs` are the cores'.
  ErrataWatch(Apmu& apmu, const Image* firmware, std::span<const Image> loadables = {},
              std::span<const Image> programs = {});

  /// Add it to that hart's tile.
  CoreObserver& watch_core(unsigned hart) { return cores_.emplace_back(*this, hart); }
  /// Between cycles: names the places, before an installed component can go.
  void serve();
  /// At the end: one warning for each erratum.
  std::vector<std::string> finish();
  /// In words, if the PE hangs on a wild access.
  std::optional<std::string> hang() const;
  /// A PE that is restored does not begin.
  void serialize(Archive& archive);

 private:
  enum class Erratum { kFetch, kKeepMin, kAddCmp, kStuckLine, kSubWord, kEnableWords, kWildAccess };

  struct Site {
    /// None for the PE.
    std::optional<unsigned> hart;
    Address pc = 0;
  };

  struct Finding {
    std::optional<Site> site;
    /// Follows the name of the site.
    std::string text;
  };

  struct Counter {
    std::uint32_t event_info = 0;
    /// The last store that left its interrupt disabled.
    std::optional<Site> disabled_by;
  };

  struct Context {
    std::array<std::uint32_t, VP_PLIC_NUM_SOURCES / 32> enabled{};
    /// The store since which the board would have fewer sources enabled, and the lowest of those.
    std::optional<Site> cleared_by;
    Cycle since = 0;
    unsigned lost_source = 0;
  };

  class CoreWatch final : public CoreObserver {
   public:
    CoreWatch(ErrataWatch& watch, unsigned hart) : watch_(watch), hart_(hart) {
      want_commits(false);
      want_only_stores_to();
    }
    void on_commit(const Commit& commit, Cycle now) override;
    void on_store(const Store& store, Cycle now) override;
    /// The bus does not say who reads, so each core looks at its commits for a while.
    void look_for_load(Address address, Cycle until);

   private:
    ErrataWatch& watch_;
    unsigned hart_;
    Address load_ = 0;
    Cycle until_ = 0;
  };

  void on_commit(const PeCommit& commit, Cycle now) override;
  bool can_miss(const PeLoop& /*loop*/) const override { return true; }
  bool can_wait() const override { return true; }
  void on_commits(std::span<const TimedPeCommit> commits) override;
  void on_line_disabled(unsigned counter) override;
  void on_unaligned_read(Address address) override;

  void check_link();
  void check_first_instructions(const PeCommit& commit);
  void check_pe_access(const PeCommit& commit);
  void check_core_store(const Store& store, unsigned hart, Cycle now);
  void check_event_info(const WordAccess& access, const Site& site);
  void check_enable(const WordAccess& access, const Site& site, Cycle now);
  void report_enable(unsigned context);

  bool in_dspm(Address address) const;
  bool in_scratchpad(Address address) const;
  bool is_new(Erratum erratum) const { return !findings_.contains(erratum); }
  /// Unless it was found before. The text is made only then.
  template <typename... Arguments>
  void note(Erratum erratum, const Site& site, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    if (!is_new(erratum)) return;
    findings_[erratum] = {site,
                          fmt::format(text, std::forward<Arguments>(arguments)...) + " (apmu.errata = true shows it)"};
  }
  std::string place(const Site& site) const;

  Apmu& apmu_;
  const Image* firmware_;
  std::span<const Image> loadables_;
  std::span<const Image> programs_;
  std::deque<CoreWatch> cores_;
  /// How many of the PE's first instructions were no-ops, until one is not or two are.
  std::optional<unsigned> leading_no_ops_ = 0;
  std::array<Counter, VP_NUM_COUNTERS> counters_{};
  std::array<Context, std::size_t{2} * VP_MAX_CORES> contexts_{};
  std::map<Erratum, Finding> findings_;
};

}  // namespace vp
