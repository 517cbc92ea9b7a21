#include "models/core/fast/pipeline.h"

namespace vp::cva6 {
namespace {

struct News {
  bool operator==(const News&) const = default;

  BusNews bus;
  bool snoop = false;
  bool settings = false;
};

}  // namespace

void Pipeline::take_news() {
  const News news = cycle_.outside([takes_read = core_bus_.takes_read()](Datapath& data) {
    return News{data.link.take_news(takes_read), std::exchange(data.snoop_is_new, false),
                std::exchange(data.settings_changed, false)};
  });
  if (core_bus_.begin(cycle_, news.bus != BusNews{} ? &news.bus : nullptr)) data_cache_.attend();
  if (news.snoop) data_cache_.take_snoop();
  if (!news.settings) return;
  instruction_cache_.close();
  cycle_.mode = cycle_.data([](Datapath& data) { return data.csrs.mode(); });
  evu_.select(cycle_.data([](Datapath& data) { return data.evu.selection(); }));
  cycle_.commits_wanted =
      cycle_.outside([](Datapath& data) { return data.commits_wanted = data.tile.observers.want_commits(); });
}

[[gnu::always_inline]] inline void Pipeline::count_events() {
  if ((cycle_.events & EventCounts::kCounted) == 0) return;
  for (std::size_t index = 0; index < EventCounts::kCodes.size(); ++index) {
    if ((cycle_.events >> EventCounts::kCodes[index] & 1) != 0)
      cycle_.data([index](Datapath& data) { data.counts.count_event(index); });
  }
}

[[gnu::always_inline]] inline void Pipeline::run_cycle() {
  const bool scoreboard_full = window_.issued - window_.committed == Window::kScoreboardEntries;
  const Resolution* branch = issue_.take_resolution();
  const bool mispredicted = branch != nullptr && branch->mispredicted;
  cycle_.events = (scoreboard_full ? 1U << VP_EVU_SCOREBOARD_FULL : 0) | (mispredicted ? 1U << VP_EVU_MISPREDICT : 0);
  data_cache_.begin(cycle_, lsu_.atomic());

  const unsigned oldest = window_.committed;
  const CommitStage::Outcome commits = commit_.step(cycle_);
  const bool flushes = commits.restart != kNever;
  if (flushes && commits.special != nullptr && !commits.special->traps() &&
      commits.special->instruction.op == isa::Op::kFenceI) {
    instruction_cache_.flush();
    data_cache_.flush();
  }
  if (mmu_.active()) mmu_.drive_walker(cycle_, data_cache_);
  lsu_.step(cycle_, {&window_[oldest], commits.store, flushes});
  if (data_cache_.load_abandoned()) [[unlikely]] {
    const bool waits = window_.committed == oldest && oldest != window_.issued && window_[oldest].done <= cycle_.now;
    data_cache_.free_load_port(cycle_, waits && !flushes);
  }
  data_cache_.end(cycle_);
  if (fpu_.active()) fpu_.step(cycle_);
  issue_.step(cycle_, oldest, flushes || mispredicted);
  if (flushes || mispredicted) [[unlikely]] {
    front_end_.flush(cycle_, branch, flushes ? commits.restart : branch->next);
  } else {
    front_end_.step(cycle_, branch);
  }
  if (mmu_.active() && mmu_.end(cycle_, data_cache_, flushes)) instruction_cache_.close();
  core_bus_.end(cycle_);

  count_events();
  evu_.step(cycle_);
  if (commits.special != nullptr) finish_special(*commits.special);
  if (commits.special != nullptr && !flushes) mmu_.protect_data(cycle_);
  if (flushes) flush();
}

bool Pipeline::step(bool news, replay::Recorder* recorder) {
  cycle_.recorder = recorder;
  if (news) {
    take_news();
  } else if (core_bus_.begin(cycle_, nullptr)) {
    data_cache_.attend();
  }
  run_cycle();
  ++cycle_.now;
  cycle_.busy >>= 1;
  if (cycle_.busy != 0) return false;
  cycle_.data([events = cycle_.events & EventCounts::kCounted](Datapath& data) { data.counts.fall_asleep(events); });
  return true;
}

void Pipeline::finish_special(const Slot& slot) {
  commit_.finish(cycle_, slot);
  instruction_cache_.close();
  if (!slot.traps() && slot.instruction.op == isa::Op::kSfenceVma) mmu_.flush_tlbs(cycle_);
}

void Pipeline::flush() {
  for (; window_.committed != window_.issued; ++window_.committed) {
    const Slot& slot = window_[window_.committed];
    if (slot.wrote && slot.cell < kSink)
      cycle_.data([cell = slot.cell](Datapath& data) { data.registers.take_back(cell); });
  }
  cycle_.data([](Datapath& data) {
    data.flushed_at = data.history.commits.count();
    data.system_operands = {};
    data.float_flags = {};
    data.fpu_turns = {};
  });
  window_.forget_writers();
  issue_.flush();
  fpu_.flush();
  cycle_.moved();
}

void Pipeline::describe(auto& key) {
  cycle_.describe(key);
  for (unsigned* count : {&window_.issued, &window_.decoded, &window_.fetched}) key.offset(*count, window_.committed);
  front_end_.describe(key);
  issue_.describe(key, cycle_);
  fpu_.describe(key, cycle_.now);
  lsu_.describe(key, cycle_);
  mmu_.describe(key, cycle_);
  data_cache_.describe(key);
  core_bus_.describe(key);
  commit_.describe(key);
  evu_.describe(key);
}

// With a key of its own, the compiler can keep the cursor in a register.
[[gnu::flatten]] void Pipeline::write_key(replay::KeyWriter& key) {
  replay::KeyWriter own = key;
  describe(own);
  key = own;
}

void Pipeline::read_key(replay::KeyReader& key) { describe(key); }

}  // namespace vp::cva6
