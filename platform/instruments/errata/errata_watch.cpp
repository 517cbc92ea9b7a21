#include "platform/instruments/errata/errata_watch.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "firmware/sdk/include/vp/dma_regs.h"
#include "models/bus/archive.h"
#include "models/isa/encoding.h"
#include "models/monitor/errata.h"
#include "platform/counters/counter_spec.h"
#include "platform/guest/trap_text.h"
#include "platform/sim/pe_place.h"

namespace vp {
namespace {

constexpr unsigned kWordBytes = sizeof(std::uint32_t);
/// Software that writes all of a context's enable words has finished by then, and a load has been committed.
constexpr Cycle kSettleCycles = 1024;

/// Calls `visit` for each word that a store changes.
template <typename Visit>
void for_each_word(const Store& store, const Visit& visit) {
  for (Address word = store.address / kWordBytes * kWordBytes; word < store.address + store.bytes; word += kWordBytes) {
    WordAccess access{.address = word, .write = true};
    for (unsigned lane = 0; lane < kWordBytes; ++lane) {
      const Address index = word + lane - store.address;
      if (index >= store.bytes) continue;
      access.strobe |= 1U << lane;
      access.data |= static_cast<std::uint32_t>(store.value >> 8 * index & 0xFF) << 8 * lane;
    }
    visit(access);
  }
}

/// For the ADD_CMP pair: whatever passes the comparison is 1.
bool adds_only_ones(unsigned opcode, std::uint32_t event_info) {
  const unsigned lower = event_info >> VP_INFO_LOWER_SHIFT & 0xF;
  const bool one_bit =
      (event_info >> VP_INFO_SLICE_START_SHIFT & 0x1F) == (event_info >> VP_INFO_SLICE_END_SHIFT & 0x1F);
  return opcode == VP_OP_ADD_CMP_EQ ? lower == 1 : one_bit && lower == 0;
}

}  // namespace

ErrataWatch::ErrataWatch(Apmu& apmu, const Image* firmware, std::span<const Image> loadables,
                         std::span<const Image> programs)
    : apmu_(apmu), firmware_(firmware), loadables_(loadables), programs_(programs) {
  check_link();
  if (apmu.config().errata) return;
  apmu.add_observer(*this);
  apmu.set_observer(*this);
}

void ErrataWatch::check_link() {
  const bool errata = apmu_.config().errata;
  if (firmware_ == nullptr || !firmware_->elf || firmware_->code_offset == Errata(errata).fetch_offset()) return;
  if (errata) {
    findings_[Erratum::kFetch].text = fmt::format(
        "{} is not linked for the board's PC + 4 fetch, so its code runs 4 bytes below its addresses; give the .c "
        "file, or link with -Wl,--defsym=VP_LINK_OFFSET=-4",
        firmware_->name);
  } else if (firmware_->code_offset == kBoardErrata.fetch_offset()) {
    findings_[Erratum::kFetch].text =
        fmt::format("{} is linked for the board's PC + 4 fetch; run it with apmu.errata = true", firmware_->name);
  }
}

void ErrataWatch::on_commit(const PeCommit& commit, Cycle /*now*/) {
  if (leading_no_ops_) [[unlikely]] {
    check_first_instructions(commit);
  }
  if (commit.memory_address != 0 || commit.trap) check_pe_access(commit);
}

void ErrataWatch::on_commits(std::span<const TimedPeCommit> commits) {
  for (; leading_no_ops_ && !commits.empty(); commits = commits.subspan(1)) check_first_instructions(commits[0].commit);
}

void ErrataWatch::serialize(Archive& archive) {
  apmu_.flush_commits();
  archive(leading_no_ops_);
}

void ErrataWatch::check_first_instructions(const PeCommit& commit) {
  constexpr std::uint32_t kNoOp = 0x13;
  const bool is_no_op = commit.instruction == kNoOp;
  if (is_no_op && ++*leading_no_ops_ < 2) return;
  const unsigned no_ops = *std::exchange(leading_no_ops_, std::nullopt);
  if (!is_new(Erratum::kFetch)) return;
  if (no_ops == 0 && !commit.trap) {
    note(Erratum::kFetch, {std::nullopt, commit.pc},
         "begins with an instruction that the board skips, since it executes the word at PC + 4");
  } else if (is_no_op && (firmware_ == nullptr || !firmware_->elf)) {
    findings_[Erratum::kFetch].text =
        "the PE's code begins with two no-ops, as code for the board's PC + 4 fetch does; if it is linked for that, "
        "run it with apmu.errata = true";
  }
}

void ErrataWatch::check_pe_access(const PeCommit& commit) {
  const std::uint32_t opcode = isa::field(commit.instruction, 6, 0);
  const Store access{commit.pc, commit.memory_address, 1U << (commit.instruction >> 12 & 3), commit.store_data};
  const Address last = access.address + access.bytes - 1;
  if (in_dspm(access.address) && in_dspm(last)) return;
  if ((opcode != isa::kOpcodeLoad && opcode != isa::kOpcodeStore) ||
      (commit.trap && commit.trap->cause == isa::kIllegalInstruction)) {
    return;
  }

  // A SoC with a DMA engine is not the board, and in any other this access ends the run.
  if (access.address - VP_DMA_BASE < VP_DMA_SIZE) return;

  const Site site{std::nullopt, commit.pc};
  const auto hangs = [this](Address address) {
    return !in_dspm(address) && address - VP_APMU_BASE >= VP_APMU_SIZE && kBoardErrata.hangs_at(address);
  };
  if (hangs(access.address) || hangs(last)) {
    note(Erratum::kWildAccess, site,
         "{} {:#x}, which hangs the board's PE: that reaches only the DSPM and the APMU's and EVUs' "
         "registers",
         opcode == isa::kOpcodeStore ? "stores to" : "loads from", access.address);
  }
  if (opcode == isa::kOpcodeStore) for_each_word(access, [&](const WordAccess& word) { check_event_info(word, site); });
}

void ErrataWatch::CoreWatch::on_store(const Store& store, Cycle now) {
  if (store.address < VP_DRAM_BASE) watch_.check_core_store(store, hart_, now);
}

void ErrataWatch::check_core_store(const Store& store, unsigned hart, Cycle now) {
  const Site site{hart, store.pc};
  if (store.address % kWordBytes != 0 && in_scratchpad(store.address)) {
    note(Erratum::kSubWord, site,
         "makes a sub-word store to {:#x} in the {}, which on the board neither the PE nor a word's "
         "load sees; store whole words",
         store.address, in_dspm(store.address) ? "DSPM" : "ISPM");
  }
  for_each_word(store, [&](const WordAccess& word) {
    check_event_info(word, site);
    check_enable(word, site, now);
  });
}

void ErrataWatch::on_unaligned_read(Address address) {
  if (!in_scratchpad(address) || !is_new(Erratum::kSubWord)) return;
  for (CoreWatch& core : cores_) core.look_for_load(address, apmu_.clock().now() + kSettleCycles);
}

void ErrataWatch::CoreWatch::look_for_load(Address address, Cycle until) {
  load_ = address;
  until_ = until;
  want_commits(true);
}

void ErrataWatch::CoreWatch::on_commit(const Commit& commit, Cycle now) {
  if (now >= until_ || !watch_.is_new(Erratum::kSubWord)) return want_commits(false);
  // A commit has the virtual address.
  constexpr Address kPageBytes = 4096;
  if (!commit.is_load || (commit.load_address - load_) % kPageBytes != 0) return;
  watch_.note(Erratum::kSubWord, {hart_, commit.pc},
              "makes a sub-word load from {:#x} in the {}, which on the board is no part of the word there; load "
              "whole words",
              load_, watch_.in_dspm(load_) ? "DSPM" : "ISPM");
}

void ErrataWatch::check_event_info(const WordAccess& access, const Site& site) {
  constexpr Address kRepeatBytes = 16;
  if (!is_in_counters(access.address) || access.address % kRepeatBytes != VP_COUNTER_EVENT_INFO) return;
  const Address index = (access.address - VP_APMU_COUNTER0) / VP_COUNTER_STRIDE;
  Counter& counter = counters_[index];
  const std::uint32_t word = counter.event_info = access.merged(counter.event_info);
  if ((word >> VP_INFO_IRQ_ENABLE_SHIFT & 1) == 0) counter.disabled_by = site;

  const unsigned opcode = word >> VP_INFO_OP_SHIFT & 0x1F;
  if ((word >> VP_INFO_ENABLE_SHIFT & 1) == 0 || kBoardErrata.obeyed(opcode) == opcode) return;
  if (opcode == VP_OP_KEEP_MIN) {
    note(Erratum::kKeepMin, site, "sets counter {} to KEEP_MIN, which on the board keeps the maximum", index);
  } else if (!adds_only_ones(opcode, word)) {
    note(Erratum::kAddCmp, site, "sets counter {} to {}, which on the board adds 1 and not the value", index,
         opcode == VP_OP_ADD_CMP_EQ ? "ADD_CMP_EQ" : "ADD_CMP_NEQ");
  }
}

void ErrataWatch::on_line_disabled(unsigned counter) {
  const std::optional<Site>& site = counters_[counter].disabled_by;
  if (!site) return;
  note(Erratum::kStuckLine, *site,
       "disables the interrupt of counter {} while its line is high, and on the board the line stays "
       "high; clear the overflow bit first",
       counter);
}

void ErrataWatch::check_enable(const WordAccess& access, const Site& site, Cycle now) {
  const Address offset = access.address - (VP_PLIC_BASE + VP_PLIC_ENABLE);
  const Address index = offset / VP_PLIC_ENABLE_STRIDE;
  const Address word = offset % VP_PLIC_ENABLE_STRIDE / kWordBytes;
  if (index >= contexts_.size() || word >= contexts_[index].enabled.size()) return;
  Context& context = contexts_[index];
  if (now >= context.since + kSettleCycles) report_enable(index);

  const std::uint32_t written = access.merged(context.enabled[word]);
  if (site.pc - VP_ROM_FETCH_BASE < VP_ROM_FETCH_SIZE) context.enabled = {};  // The boot ROM means to clear them.
  context.enabled[word] = written;
  for (unsigned other = 0; other < context.enabled.size(); ++other) {
    if (other == word || context.enabled[other] == 0) continue;
    if (context.cleared_by) return;
    context.cleared_by = site;
    context.since = now;
    context.lost_source = 32 * other + std::countr_zero(context.enabled[other]);
    return;
  }
  context.cleared_by.reset();
}

void ErrataWatch::report_enable(unsigned context) {
  const Context& state = contexts_[context];
  if (!state.cleared_by) return;
  note(Erratum::kEnableWords, *state.cleared_by,
       "writes an enable word of the PLIC's context {}, which on the board clears its other words and so "
       "disables source {}",
       context, state.lost_source);
}

bool ErrataWatch::in_dspm(Address address) const {
  return address - apmu_.config().dspm_base() < apmu_.config().dspm_bytes;
}

bool ErrataWatch::in_scratchpad(Address address) const {
  return address - VP_ISPM_BASE < apmu_.config().ispm_bytes || in_dspm(address);
}

std::string ErrataWatch::place(const Site& site) const {
  if (site.hart) return fmt::format("hart {} at {}", *site.hart, place_text(site.pc, programs_));
  return "the PE at " +
         (firmware_ != nullptr ? pe_place(apmu_, site.pc, *firmware_, loadables_) : place_text(site.pc, {}));
}

void ErrataWatch::serve() {
  if (leading_no_ops_) apmu_.flush_commits();
  for (auto& [erratum, finding] : findings_) {
    if (const std::optional<Site> site = std::exchange(finding.site, std::nullopt)) {
      finding.text = place(*site) + ' ' + finding.text;
    }
  }
}

std::vector<std::string> ErrataWatch::finish() {
  for (unsigned context = 0; context < contexts_.size(); ++context) report_enable(context);
  serve();
  std::vector<std::string> warnings;
  for (const auto& [erratum, finding] : findings_) warnings.push_back(finding.text);
  return warnings;
}

std::optional<std::string> ErrataWatch::hang() const {
  const PeStatus status = apmu_.pe_status();
  if (status.wait != PeWait::kHung) return std::nullopt;
  return fmt::format(
      "{} hangs on its access to {:#x}, as the board's does: it reaches only the DSPM and the APMU's and "
      "EVUs' registers",
      place({std::nullopt, status.pc}), status.hung_at);
}

}  // namespace vp
