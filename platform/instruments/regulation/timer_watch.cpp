#include "platform/instruments/regulation/timer_watch.h"

#include <algorithm>
#include <utility>

#include "models/isa/encoding.h"

namespace vp {
namespace {

/// From a delay's first reading of the clock to its second, even without optimisation.
constexpr std::uint32_t kLongestDelaySetUp = 64;

bool waits_for_counter(std::uint32_t instruction) {
  constexpr unsigned kWaitFunct3 = 2;
  return isa::field(instruction, 6, 0) == isa::kOpcodeCounter && isa::field(instruction, 14, 12) == kWaitFunct3;
}

}  // namespace

void TimerWatch::on_commit(const PeCommit& commit, Cycle now) {
  if (commit.trap) return;
  const bool waits = waits_for_counter(commit.instruction);
  // The twin skips turns after a jump back. Those of a site's own spin must not count as time away from it.
  if (commit.pc <= last_pc_) {
    for (Site& site : sites_) {
      if (std::exchange(site.is_in_turn, false) && !waits) *site.visited += now - last_commit_;
    }
  }
  const std::optional<TimeCheck> check = flow_.follow(commit);
  if (check && (!idle_ || commit.pc - idle_->address < idle_->size)) on_check(site_at(commit.pc), *check, now);
  if (waits && !idle_) {
    Site& site = site_at(commit.pc);
    site.is_delay = false;
    site.has_waited = true;
    visit(site, last_commit_, now);
  }
  remember(commit, now);
}

void TimerWatch::on_commits(std::span<const TimedPeCommit> commits) {
  // No wait is among them, so only a jump back and a use of the time are of interest.
  std::uint32_t last_pc = last_pc_;
  for (const TimedPeCommit& entry : commits) {
    if (std::exchange(last_pc, entry.commit.pc) < entry.commit.pc && flow_.pass(entry.commit)) continue;
    if (&entry != commits.data()) remember((&entry)[-1].commit, (&entry)[-1].cycle);
    on_commit(entry.commit, entry.cycle);
  }
  remember(commits.back().commit, commits.back().cycle);
}

bool TimerWatch::can_miss(const PeLoop& loop) const {
  const auto is_site = [this](std::uint32_t pc) { return std::ranges::count(sites_, pc, &Site::pc) != 0; };
  // With a second jump back in a turn, on_commit() could not tell which one the skipped time belongs to.
  return idle_ || std::ranges::is_sorted(loop.pcs) || std::ranges::none_of(loop.pcs, is_site);
}

TimerWatch::Site& TimerWatch::site_at(std::uint32_t pc) {
  const auto found = std::ranges::find(sites_, pc, &Site::pc);
  return found != sites_.end() ? *found : sites_.emplace_back(Site{.pc = pc, .is_delay = !idle_});
}

void TimerWatch::on_check(Site& site, const TimeCheck& check, Cycle now) {
  const std::optional<TimeCheck> last = std::exchange(site.last, check);
  if (last && last->deadline == check.deadline) {
    site.has_waited |= !last->is_due();
    if (!last->is_due() && !site.is_delay) waited_ = now;
  } else {
    if (!check.is_due()) latest_wait_ = check.deadline - check.now;
    site.is_delay &=
        check.base && check.now - *check.base <= kLongestDelaySetUp && check.deadline - *check.base != declared_period_;
    if (last) {
      // A timer is set either from its last deadline or from a reading of the clock, whichever is nearer.
      const std::uint32_t span = check.deadline - check.base.value_or(last->deadline);
      const std::uint32_t period = std::min(check.deadline - last->deadline, span);
      if (static_cast<std::int32_t>(period) > 0) site.figures.period = std::max(site.figures.period, {period});
      if (check.is_due() && !site.is_delay && (site.has_waited || site.visited > waited_)) ++site.figures.late_timers;
    }
  }
  site.was_early |= !check.is_due();
  visit(site, now, now);
}

void TimerWatch::visit(Site& site, Cycle arrival, Cycle departure) {
  std::optional<Cycle> since = site.visited;
  for (const Site& other : sites_) {
    if (other.has_waited && (site.is_delay || !other.is_delay)) since = std::max(since, other.visited);
  }
  if (since) site.figures.loop_cycles = std::max(site.figures.loop_cycles, arrival - *since);
  site.visited = departure;
  site.is_in_turn = true;
}

int TimerWatch::Site::rank() const {
  if (has_waited || last->closes_spin) return is_delay ? 2 : 3;
  // A wait that is always late, or else a check that only measures.
  return !was_early && figures.late_timers != 0 ? 1 : 0;
}

TimerWatch::Figures TimerWatch::figures() const {
  int best = 1;
  for (const Site& site : sites_) best = std::max(best, site.rank());
  Figures all;
  for (const Site& site : sites_) {
    if (site.rank() != best) continue;
    all.loop_cycles = std::max(all.loop_cycles, site.figures.loop_cycles);
    all.late_timers += site.figures.late_timers;
    all.period = std::max(all.period, site.figures.period);
  }
  return all;
}

}  // namespace vp
