#include "platform/run/diagnosis.h"

#include <fmt/core.h>

#include "platform/firmware/pe_place.h"
#include "platform/guest/trap_text.h"

namespace vp {
namespace {

constexpr Address kResetTrapVector = VP_ROM_BASE + 0x40;

}  // namespace

std::string Diagnosis::place(Address pc) const {
  std::vector<const Image*> images;
  for (const Image& image : plan_.images) images.push_back(&image);
  return place_text(pc, images);
}

std::string Diagnosis::place_on_pe(Address pc) const {
  return plan_.firmware ? pe_place(soc_.apmu, pc, *plan_.firmware, plan_.loadables) : place(pc);
}

std::string Diagnosis::describe(const Trap& trap) const {
  return fmt::format("{} at {}", cause_text(trap.cause, trap.tval), place(trap.pc));
}

std::string Diagnosis::trap_loop(unsigned hart) const {
  const TrapWatch& traps = harts_[hart].traps();
  if (!traps.loop()) return fmt::format("hart {} spins in the handler of: {}", hart, describe(*traps.open_exception()));
  const auto& [first, latest] = *traps.loop();
  std::string sequel;
  if (latest.pc == kResetTrapVector || place(latest.pc).find("(unhandled_trap") != std::string::npos) {
    sequel = ", and the program has set no handler in mtvec";
  } else if (latest.pc != first.pc || latest.cause != first.cause) {
    sequel = ", and after it nothing but traps, lastly " + describe(latest);
  }
  return fmt::format("hart {} is in a trap loop: {}{}", hart, describe(first), sequel);
}

std::string Diagnosis::unmapped(const UnmappedAccess& access) const {
  const std::string what =
      fmt::format("{} the unmapped address {:#x}", access.write ? "stored to" : "loaded from", access.address);
  if (access.source == Crossbar::kApmuSource) {
    return fmt::format("the PE {} at {}", what, place_on_pe(soc_.apmu.pe_status().pc));
  }
  // A load or an atomic waits at the head of the pipeline, while a store has long committed.
  const auto store = access.write ? harts_[access.source].recent_store(access.address) : std::nullopt;
  return fmt::format("hart {} {} at {}", access.source, what,
                     place(store ? store->pc : soc_.core(access.source).tile.pc()));
}

std::string Diagnosis::hart_state(unsigned hart) const {
  const HartWatch& watch = harts_[hart];
  if (const auto& loop = watch.traps().loop()) return "trapped, " + describe(loop->first);
  if (watch.instructions() == 0) return "has not yet committed an instruction, " + place(*plan_.starts[hart]);
  std::string state = watch.waiting() ? fmt::format("asleep in wfi since cycle {}", watch.last_commit()) : "running";
  state += ", " + place(watch.last_pc());
  if (const std::optional<Trap> trap = watch.traps().open_exception())
    state += "; has not returned from " + describe(*trap);
  if (const std::optional<std::uint64_t> value = watch.ignored_tohost()) {
    state += fmt::format("; stored {:#x} to tohost, but only (code << 1) | 1 ends a run", *value);
  }
  return state;
}

std::string Diagnosis::pe_state() const {
  const PeStatus pe = soc_.apmu.pe_status();
  std::string state = pe.held ? "held" : "running";
  if (pe.wait == PeWait::kInterrupt) state = "asleep in wfi";
  if (pe.wait == PeWait::kPending || pe.wait == PeWait::kOverflow) {
    state = fmt::format("waiting in {} for the counters {:#x}", pe.wait == PeWait::kPending ? "cnt.wfp" : "cnt.wfo",
                        pe.wait_mask);
  }
  return fmt::format("{}, {}", state, place_on_pe(pe.pc));
}

std::vector<std::string> Diagnosis::with_state(std::string headline) const {
  std::vector<std::string> lines = {std::move(headline)};
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (plan_.starts[hart]) lines.push_back(fmt::format("hart {}: {}", hart, hart_state(hart)));
  }
  if (plan_.firmware || !soc_.apmu.pe_status().held) lines.push_back("PE: " + pe_state());
  return lines;
}

}  // namespace vp
