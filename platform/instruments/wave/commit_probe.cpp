#include "platform/instruments/wave/commit_probe.h"

namespace vp {

CommitProbe::CommitProbe(Tile& tile) : Probe(std::string(tile.name()) + ".core") {
  want_commits(false);
  tile.add_observer(*this);
}

void CommitProbe::before_cycle() {
  want_commits(true);
  commits_ = {};
  store_.reset();
  trap_.reset();
  returns_ = false;
}

void CommitProbe::on_commit(const Commit& commit, Cycle /*now*/) { commits_[commits_[0] ? 1 : 0] = commit; }

void CommitProbe::sample(Cycle /*now*/) {
  want_commits(false);
  const RecentInstructions& recent = recent_commits();
  put("last_pc", 64, recent.count() != 0 ? std::optional(recent.last().pc) : std::nullopt);
  put("instructions", 64, recent.count());
  put_bit("wfi", waiting_);
  for (unsigned port = 0; port < commits_.size(); ++port) {
    const Commit commit = commits_[port].value_or(Commit{});
    begin_transfer(port == 0 ? "commit0_" : "commit1_", commits_[port].has_value());
    put_field("pc", 64, commit.pc);
    put_field("instruction", 32, commit.instruction);
    put_field("privilege", 2, commit.privilege);
    put_field("rd", 5, commit.rd);
    put_field("rd_value", 64, commit.rd != 0 ? commit.rd_value : 0);
  }
  const Store store = store_.value_or(Store{});
  begin_transfer("store_", store_.has_value());
  put_field("address", 64, store.address);
  put_field("bytes", 4, store.bytes);
  put_field("value", 64, store.value);
  const Trap trap = trap_.value_or(Trap{});
  begin_transfer("trap_", trap_.has_value());
  put_field("pc", 64, trap.pc);
  put_field("cause", 64, trap.cause);
  put_field("tval", 64, trap.tval);
  put_bit("trap_return", returns_);
}

}  // namespace vp
