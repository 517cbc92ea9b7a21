#include <fmt/format.h>

#include <cstring>

#include "common/csv.h"
#include "common/text.h"
#include "firmware/export/tape.h"
#include "platform/board/decoders.h"
#include "platform/board/ranges.h"
#include "platform/instruments/regulation/tokens.h"

namespace vp::board {
namespace {

class TapeReader {
 public:
  TapeReader(const Dump& dump, const std::filesystem::path& folder, const RunResult& result)
      : description_(dump.description()),
        header_(dump.header()),
        is_whole_(dump.is_whole(VP_DUMP_TAPE)),
        timed_until_(header_.origin) {
    if (description_.records_polls)
      polls_.emplace(folder / kRegulatorFile)
          .measure(result.measured_from, result.measured_from + result.measured_cycles);
    if (description_.sampled_counters.empty()) return;
    std::vector<std::string> names;
    std::ranges::transform(description_.sampled_counters, std::back_inserter(names), csv_text);
    samples_.emplace(folder / "counters.csv").write(fmt::format("{}\n", fmt::join(names, ",")));
  }

  /// From its first key to its last whole entry.
  void read(const Stretch& stretch) {
    std::uint32_t first = 0;
    while (first < stretch.words.size() && stretch.words[first] != vp_tape_key_mark(stretch.first + first)) ++first;
    rest_ = std::span(stretch.words).subspan(first);
    const bool has_key = !rest_.empty();
    while (!rest_.empty() && read_entry()) {
    }
    reached_end_ = has_key && stretch.ends_section;
  }

  void finish(BoardRun& run) {
    if (polls_) finish_polls(run);
    if (!samples_) return;
    samples_->close();
    if (samples_read_ >= header_.samples) return;
    run.report_loss(fmt::format("counters.csv lacks {} of {} samples{}", with_commas(header_.samples - samples_read_),
                                with_commas(header_.samples), is_whole_ ? ", for which the tape had no room" : ""));
  }

 private:
  /// Empty if there are not that many.
  std::span<const std::uint32_t> take(std::size_t count) {
    if (count > rest_.size()) return rest_ = {};
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  bool read_entry() {
    const std::uint32_t kind = rest_.front() % (1U << VP_TAPE_KIND_BITS);
    if (kind == VP_TAPE_KEY) return read_key();
    const std::uint32_t value = take(1).front() >> VP_TAPE_KIND_BITS;
    if (kind == VP_TAPE_MISSED) missed_periods_ += value;
    return kind == VP_TAPE_MISSED || (kind == VP_TAPE_POLL ? read_poll(value) : read_sample(value));
  }

  bool read_key() {
    const std::span<const std::uint32_t> words = take(sizeof state_ / 4);
    if (!words.empty()) std::memcpy(&state_, words.data(), sizeof state_);
    return !words.empty();
  }

  bool read_sample(std::size_t counters) {
    const std::span<const std::uint32_t> words = take(counters);
    if (!samples_ || words.size() != description_.sampled_counters.size()) return false;
    std::vector<std::uint32_t> gains(words.begin(), words.end());
    for (std::uint32_t& gain : gains) gain &= VP_COUNTER_VALUE_MASK;
    samples_->write(fmt::format("{}\n", fmt::join(gains, ",")));
    ++samples_read_;
    return true;
  }

  std::optional<PollRow> read_row(unsigned core) {
    if (rest_.empty()) return std::nullopt;
    const std::uint32_t packed = take(1).front();
    const std::uint32_t form = packed >> VP_ROW_FORM_SHIFT;
    const std::size_t more = form == VP_ROW_WIDE ? VP_NUM_COSTS + 1 : form == VP_ROW_LEVEL ? 1 : 0;
    const std::span<const std::uint32_t> words = take(more);
    if (words.size() != more) return std::nullopt;

    PollRow row{.decision = packed >> VP_ROW_DECISION_SHIFT & 3};
    std::uint32_t& level = state_.levels[core];
    std::uint32_t paid = level + static_cast<std::uint32_t>(description_.budgets[core]);
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
      row.requests[cost] = form == VP_ROW_WIDE ? words[cost] & VP_COUNTER_VALUE_MASK
                                               : (packed >> VP_ROW_REQUEST_BITS * cost) % (1U << VP_ROW_REQUEST_BITS);
      paid -= row.requests[cost] * weights_of(description_.regulator)[cost];
    }
    if (form != VP_ROW_SAME_LEVEL) level = form == VP_ROW_PAID ? paid : words.back();
    row.level = static_cast<std::int32_t>(level);
    return row;
  }

  bool read_poll(std::uint32_t cycles) {
    std::array<PollRow, VP_BOARD_CORES> rows;
    for (unsigned core = 0; core < VP_BOARD_CORES; ++core) {
      const std::optional<PollRow> row = read_row(core);
      if (!row || !polls_) return false;
      rows[core] = *row;
    }
    // The kind has displaced the top bits of the time.
    state_.cycle += cycles;
    cycle_ += (state_.cycle - std::exchange(timed_until_, state_.cycle)) & UINT32_MAX >> VP_TAPE_KIND_BITS;
    for (unsigned core = 0; core < VP_BOARD_CORES; ++core) polls_->add(state_.polls, cycle_, core, rows[core]);
    missing_.add(next_poll_, state_.polls);
    next_poll_ = ++state_.polls;
    return true;
  }

  void finish_polls(BoardRun& run) {
    polls_->close();
    add_regulation(run, *polls_, VP_BOARD_CORES, missed_periods_);
    if (missed_periods_ != 0) {
      run.result.warnings.push_back(
          fmt::format("the PE missed {} periods, and the cores lost that budget; raise regulator.period, or export "
                      "with --no-recorder",
                      with_commas(missed_periods_)));
    }
    if ((reached_end_ || is_whole_) && next_poll_ < header_.polls) {
      run.report_loss(fmt::format("the tape was full after {} of {} polls; shorten the run, or sample less often",
                                  with_commas(next_poll_), with_commas(header_.polls)));
    }
    missing_.add(next_poll_, header_.polls);
    if (missing_.empty()) return polls_->add_periods(run.result, VP_BOARD_CORES);
    run.report_loss(fmt::format("regulator.csv lacks the polls {}, and so do the halts and debts", missing_.text()));
  }

  const Description& description_;
  const VpDumpHeader& header_;
  bool is_whole_;
  std::optional<PollTable> polls_;
  std::optional<OutputFile> samples_;
  std::span<const std::uint32_t> rest_;
  bool reached_end_ = false;

  /// As a key would be after the last entry.
  VpTapeKey state_{};
  /// The last poll's time since the start, and by the PE's mcycle.
  Cycle cycle_ = 0;
  std::uint32_t timed_until_;
  std::uint32_t next_poll_ = 0;
  Ranges missing_;
  std::uint64_t missed_periods_ = 0;
  std::uint32_t samples_read_ = 0;
};

}  // namespace

void decode_tape(const Dump& dump, const std::filesystem::path& folder, BoardRun& run) {
  TapeReader reader(dump, folder, run.result);
  for (const Stretch& stretch : dump.stretches(VP_DUMP_TAPE)) reader.read(stretch);
  reader.finish(run);
}

}  // namespace vp::board
