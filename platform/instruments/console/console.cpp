#include "platform/instruments/console/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include "models/bus/archive.h"
#include "platform/guest/compiler.h"
#include "platform/instruments/console/console_config.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

/// How often a receiver that was full is tried again.
constexpr Cycle kRetryCycles = 1024;
constexpr char kEndOfFile = '\x04';

}  // namespace

Console::Console(Simulation& run)
    : run_(run), script_(parse_console_script(run.plan.config.part<ConsoleConfig>().input, {})) {
  const RunConfig& config = run.plan.config;
  if (config.debug.console) user_.emplace();
  // A script is all that a bare-metal guest gets. Under Linux the shell must end.
  if (!config.debug.console && !config.boots_linux()) next_end_of_file_ = kNever;
}

void Console::start() { send(); }

Cycle Console::due() const {
  return std::min(script_.empty() ? kNever : script_.front().cycle, sending_.empty() ? kNever : next_send_);
}

void Console::serve() {
  if (run_.at_regular_stop()) take_typed();
  send();
}

std::optional<Ending> Console::verdict() const {
  const Cycle patience = run_.plan.config.idle_cycles;
  if (may_get_more() || has_sent_ || watched_at_ < polling_since_ + patience) return std::nullopt;
  return Ending{RunStatus::kHung,
                fmt::format("the console's input has ended, and the guest has polled the UART for {} cycles; raise "
                            "idle_cycles if that is meant to be",
                            patience),
                /*is_fault=*/false};
}

void Console::serialize(Archive& archive) {
  archive.part("console", [&] {
    std::string on_its_way(sending_.begin(), sending_.end());
    Cycle reached = restored_at_ + run_.now();
    archive(reached, lines_sent_, on_its_way);
    if (!archive.restores()) return;
    restored_at_ = reached;
    sending_.assign(on_its_way.begin(), on_its_way.end());
    for (std::size_t line = 0; line < lines_sent_ && !script_.empty(); ++line) script_.pop_front();
    for (ScriptedInput& line : script_) line.cycle -= std::min(line.cycle, restored_at_);
  });
}

bool Console::may_get_more() const { return !script_.empty() || (user_ && !user_->has_ended()); }

bool Console::guest_listens() const {
  // More than Linux's driver reads LSR between two steps of its set-up.
  constexpr std::uint32_t kFewestPolls = 8;
  return uart_.interrupts_on_input() || uart_.polls() >= kFewestPolls;
}

bool Console::watch_guest() {
  // A loop that only polls takes some 30 cycles.
  constexpr Cycle kLongestLoop = 128;
  const Cycle since = std::exchange(watched_at_, run_.now());
  const std::uint32_t earlier = std::exchange(polls_, uart_.polls());
  const bool received = std::exchange(has_sent_, false);
  const bool polled = !received && polls_ > earlier && (polls_ - earlier) * kLongestLoop >= watched_at_ - since;
  if (!polled) polling_since_ = watched_at_;
  return polled || std::ranges::all_of(run_.started_harts(), [&](unsigned hart) {
           return run_.harts[hart].waiting() && run_.harts[hart].last_commit() < since;
         });
}

void Console::take_typed() {
  constexpr std::size_t kMostAhead = 1 << 16;
  const double microseconds = static_cast<double>(run_.now() - watched_at_) / run_.soc.clock.megahertz();
  const bool idle = watch_guest();
  if (user_ && !user_->has_ended()) {
    if (idle) user_->note_idle(std::chrono::duration<double, std::micro>(microseconds));
    user_->read(typed_.size() < kMostAhead ? &typed_ : nullptr);
  }
  if (!sending_.empty() || !guest_listens()) return;
  std::swap(sending_, typed_);
  if (!sending_.empty() || may_get_more() || run_.now() < next_end_of_file_) return;
  sending_.push_back(kEndOfFile);
  // Under Linux it reaches only the process that reads first, and is lost if the shell changes the terminal's mode.
  constexpr Cycle kRepeatCycles = 2'000'000;
  next_end_of_file_ = run_.plan.config.boots_linux() ? run_.now() + kRepeatCycles : kNever;
}

void Console::send() {
  const Cycle now = run_.now();
  for (; !script_.empty() && script_.front().cycle <= now; script_.pop_front()) {
    if (sending_.empty()) next_send_ = now;
    sending_.insert(sending_.end(), script_.front().bytes.begin(), script_.front().bytes.end());
    ++lines_sent_;
  }
  // Only in cycles of our own choice, since other stops depend on how the run is watched.
  if (!sending_.empty() && now >= next_send_) {
    for (; !sending_.empty() && uart_.receive(sending_.front()); sending_.pop_front()) {
      has_sent_ = true;
      if (uart_.interrupts_on_input()) awaited_until_ = now;
    }
    next_send_ = now + kRetryCycles;
  }
  const bool has_more = may_get_more() || !sending_.empty() || !typed_.empty() || next_end_of_file_ != kNever;
  if (has_more && uart_.interrupts_on_input() && !uart_.has_received()) awaited_until_ = now;
}

void register_console(Registry& registry) {
  registry.add_keys({{.name = "console.input",
                      .domain = of_type(Type::kTexts),
                      .field = field_of(&ConsoleConfig::input),
                      .description = "Lines that arrive at the UART, each as `\"CYCLE:TEXT\"`",
                      .implies = [](const Value& entries, const Origin& origin) {
                        parse_console_script(std::get<Texts>(entries), origin);
                        return Key::Implied();
                      }}});
  const auto link = [](const RunConfig& config, std::optional<unsigned> core, CompileJob& job) {
    if (core && has_console_input(config) && !is_built_in(config.cores.at(*core).program))
      job.flags.emplace_back("-DVP_CONSOLE_INPUT");
  };
  const auto attach_if_wanted = [](Simulation& run) {
    return has_console_input(run.plan.config) ? attach<Console>(run) : nullptr;
  };
  registry.instruments.push_back({.link = link, .attach = attach_if_wanted});
}

}  // namespace vp
