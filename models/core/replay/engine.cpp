#include "models/core/replay/engine.h"

#include <algorithm>
#include <utility>

#include "models/bus/check.h"

namespace vp::replay {
namespace {

// In pieces, since the C library gives a larger one to an instruction that is several times slower on some hosts.
void copy_state(std::span<const std::byte> from, std::byte* to) {
  constexpr std::size_t kPiece = 2048;
  for (std::size_t at = 0; at < from.size(); at += kPiece)
    std::memcpy(to + at, &from[at], std::min(kPiece, from.size() - at));
}

}  // namespace

Engine::Engine(const Config& config, Stepper& stepper, Position& position, std::span<std::byte> state, Journal& journal)
    : config_(config),
      plain_(!config.checks && config.chaos_seed == 0),
      stepper_(stepper),
      position_(position),
      state_(state),
      journal_(journal),
      saved_state_(state.size()),
      chaos_(config.chaos_seed) {
  if (config.bytes != 0) {
    const std::size_t code_bytes = config.bytes / 4;
    compiler_ = Compiler::make(code_bytes);
    graph_.emplace(config.bytes - (compiler_ ? code_bytes : 0));
    if (compiler_) compiled_from_ = plain_ ? kShortestCompiled : kShortestCompiledInChecks;
  } else {
    resume_at_ = kNever;
  }
}

void Engine::simulate_slowly(bool news) {
  if (position_.node == nullptr) {
    if (counts_.stepped < resume_at_ || !spend()) return step(news);
    position_.node = &look_up();
  }
  if (config_.checks) return check_cycle(news);
  Op* const op = position_.paused != nullptr ? position_.paused : position_.node->entries[news ? 1 : 0];
  if (op != nullptr && position_.exit != Exit::kUnknownAnswer &&
      replay(op, position_.now + 1) != Exit::kUnknownAnswer) {
    if (by_chance(64)) take_control();
    return;
  }
  // A cycle that has begun can only be finished by recording it.
  const bool may_record = spend();
  if (may_record || position_.paused != nullptr) return record(news);
  take_control();
  step(news);
}

void Engine::step(bool news) { note_step(stepper_.step(news, nullptr)); }

void Engine::note_step(bool sleeps) {
  position_.exit = sleeps ? Exit::kAsleep : Exit::kLimit;
  ++position_.now;
  ++counts_.stepped;
}

void Engine::replay_compiled(Op* op) {
  do {
    if (op->type->code != nullptr && (op = compiler_->enter(position_, op)) == &stop) break;
    op = --ops_before_trace_ != 0 ? op->type->run(position_, op) : trace(op);
  } while (op != &stop);
}

// To compile an operation takes as long as a hundred turns of the loop, and may have a third of the time.
Op* Engine::trace(Op* op) {
  constexpr unsigned kTurnsPerOp = 200;
  std::size_t compiled = 0;
  Op* const next = compiler_->trace(position_, op, compiled);
  counts_.compiled += compiled;
  ops_before_trace_ = 1 + chaos_() % 64 + (plain_ ? kTurnsPerOp * compiled : 0);
  // It leaves an operation that it cannot compile to us.
  return next == op && compiled == 0 ? op->type->run(position_, op) : next;
}

void Engine::record(bool news) {
  show_control();
  Recorder recorder(*graph_, position_, news);
  position_.paused = nullptr;
  const bool sleeps = stepper_.step(news, &recorder);
  position_.node = &look_up();
  recorder.end(*position_.node, sleeps);
  note_step(sleeps);
  if (is_full() || by_chance(1 << 14)) drop_graph();
}

// A cycle that reaches outside cannot run twice. For that there is the recorder's check of each operation.
void Engine::check_cycle(bool news) {
  std::optional<std::string> replayed;
  if (Op* const op = position_.node->entries[news ? 1 : 0]) {
    const Cycle now = position_.now;
    save();
    position_.clock = kNever;
    replay(op, now + 1 + (config_.chaos_seed != 0 ? chaos_() % 32 : 0));
    if (position_.now > now) {
      if (has_begun(now + 1)) rewind(now + 1);
      replayed = snapshot();
    }
    load();
    // The control is still that of the last step, unless it is to be restored from its key.
    control_is_current_ = !by_chance(4);
    position_.clock = now;
  }
  record(news);
  check(!replayed || *replayed == snapshot(), "a replayed cycle left other data than the stepper");
  counts_.checked += replayed ? 1 : 0;
}

bool Engine::spend() {
  if (!plain_) return true;
  const auto earned = static_cast<std::int64_t>(counts_.stepped - credited_.stepped) +
                      static_cast<std::int64_t>(counts_.replayed - credited_.replayed) * kReplayGain;
  credited_ = counts_;
  credit_ = std::min(credit_ + earned, kMostCredit) - kRecordingCost;
  if (credit_ < 0) resume_at_ = counts_.stepped + (kCreditToResume - credit_);
  return credit_ >= 0;
}

Node& Engine::look_up() {
  std::array<char, kMostKeyBytes> bytes;
  KeyWriter key(bytes.data());
  stepper_.write_key(key);
  return graph_->node_of({bytes.data(), key.cursor()});
}

void Engine::drop_graph() {
  position_.node = nullptr;
  position_.branch = nullptr;
  ++counts_.flushes;
  graph_->clear();
  if (compiler_) compiler_->clear();
}

void Engine::show_control() {
  if (std::exchange(control_is_current_, true)) return;
  KeyReader key(position_.node->key.data());
  stepper_.read_key(key);
}

void Engine::take_control() {
  show_control();
  position_.node = nullptr;
  if (graph_ && is_full()) drop_graph();
}

void Engine::stop_replaying() {
  take_control();
  resume_at_ = kNever;
}

void Engine::speculate(Cycle limit) {
  constexpr std::uint8_t kPatience = 7;
  save();
  if (config_.chaos_seed != 0) limit = position_.now + 1 + chaos_() % (limit - position_.now);
  replay(position_.node->entries[0], limit);
  const Cycle cycles = position_.now - saved_cycle_;
  if (cycles < kFewestCycles) saved_node_->patience = kPatience;
  if (by_chance(4)) rewind(saved_cycle_ + chaos_() % (cycles + 1));
}

void Engine::rewind(Cycle cycle) {
  check(saved_cycle_ <= cycle, "no checkpoint is old enough");
  ++counts_.rollbacks;
  load();
  if (position_.now < cycle) replay(position_.node->entries[0], cycle);
  check(position_.now == cycle && position_.paused == nullptr, "a replay did not repeat itself");
}

void Engine::save() {
  copy_state(state_, saved_state_.data());
  journal_.clear();
  saved_cycle_ = position_.now;
  saved_node_ = position_.node;
}

void Engine::load() {
  copy_state(saved_state_, state_.data());
  journal_.undo();
  position_.now = saved_cycle_;
  position_.node = saved_node_;
  position_.paused = nullptr;
  position_.exit = Exit::kLimit;
  control_is_current_ = false;
}

std::string Engine::snapshot() const {
  return std::string(reinterpret_cast<const char*>(state_.data()), state_.size()) + journal_.changes();
}

}  // namespace vp::replay
