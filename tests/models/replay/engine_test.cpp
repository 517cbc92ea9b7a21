// The engine on a machine that is small enough to break on purpose.
#include "models/core/replay/engine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

namespace vp::replay {
namespace {

struct Sums {
  std::uint64_t value = 27;
  std::uint64_t sum = 0;
};

struct Data : Position, Sums {
  Journal journal;
  std::array<std::uint64_t, 3> table{};
  std::uint64_t unlogged = 0;
  std::vector<Cycle> outputs;
};

enum class Fault { kNone, kFieldMissingFromKey, kChangeOutsideJournal };

/// Follows a Collatz sequence, waits a cycle after each odd value, and tells of each 1.
class Collatz final : public Stepper {
 public:
  explicit Collatz(const Engine::Config& config, Fault fault = Fault::kNone)
      : engine(config, *this, data, std::as_writable_bytes(std::span(static_cast<Sums*>(&data), 1)), data.journal),
        fault_(fault) {}

  void simulate(Cycle cycles) {
    while (data.now < cycles) {
      engine.simulate(false);
      engine.run_until(cycles);
    }
  }

  Data data;
  Engine engine;

 private:
  template <Reach R = Reach::kInside>
  auto run(const auto& closure) {
    return recorder_ != nullptr ? recorder_->take<R>(data, closure) : closure(data);
  }

  bool step(bool /*news*/, Recorder* recorder) override {
    recorder_ = recorder;
    phase_ = (phase_ + 1) % 3;
    if (std::exchange(waiting_, false)) return false;
    run([phase = phase_](Data& data) { data.journal.edit(data.table)[phase] += data.value; });
    if (fault_ == Fault::kChangeOutsideJournal) run([](Data& data) { data.sum += ++data.unlogged; });
    waiting_ = run([](Data& data) { return data.value % 2 != 0; });
    if (!waiting_) {
      run([](Data& data) { data.sum += data.value /= 2; });
    } else if (run([](Data& data) { return data.value == 1; })) {
      run<Reach::kOutside>([](Data& data) { data.outputs.push_back(data.now); });
      run([](Data& data) { data.value = data.sum % 1000 + 2; });
    } else {
      run([](Data& data) { data.value = 3 * data.value + 1; });
    }
    return false;
  }

  void describe(auto& key) {
    key(waiting_);
    if (fault_ != Fault::kFieldMissingFromKey) key(phase_);
  }
  void write_key(KeyWriter& key) override { describe(key); }
  void read_key(KeyReader& key) override { describe(key); }

  Fault fault_;
  Recorder* recorder_ = nullptr;
  bool waiting_ = false;
  std::uint8_t phase_ = 0;
};

constexpr Engine::Config kReplaying{.bytes = 1 << 20};
constexpr Engine::Config kChecking{.bytes = 1 << 20, .checks = true};

void expect_as_stepped(const Data& found) {
  Collatz stepped({});
  stepped.simulate(found.now);
  EXPECT_EQ(stepped.engine.counts().replayed, 0U);
  EXPECT_EQ(found.sum, stepped.data.sum);
  EXPECT_EQ(found.value, stepped.data.value);
  EXPECT_EQ(found.table, stepped.data.table);
  EXPECT_EQ(found.outputs, stepped.data.outputs);
}

TEST(EngineTest, ReplaysAllButTheFirstOfEachPath) {
  Collatz machine(kReplaying);
  machine.simulate(100'000);
  expect_as_stepped(machine.data);
  EXPECT_GT(machine.data.outputs.size(), 100U);
  // Three phases, each of which waits or has one of three outcomes.
  EXPECT_EQ(machine.engine.counts().stepped, 3U * 4);
}

TEST(EngineTest, RunsAheadUpToAnOutputAndCanGoBackToAnyCycle) {
  Collatz machine(kReplaying);
  machine.simulate(10'000);
  const std::size_t outputs = machine.data.outputs.size();
  machine.engine.run_ahead(20'000);
  ASSERT_GT(machine.data.now, 10'003U);
  EXPECT_TRUE(machine.engine.has_begun(machine.data.now));
  EXPECT_EQ(machine.data.outputs.size(), outputs);
  for (Cycle cycle = machine.data.now; cycle >= 10'000; --cycle) {
    machine.engine.rewind(cycle);
    ASSERT_EQ(machine.data.now, cycle);
    expect_as_stepped(machine.data);
  }
}

TEST(EngineTest, TheCheckPassesASoundMachine) {
  Collatz machine(kChecking);
  machine.simulate(10'000);
  expect_as_stepped(machine.data);
  EXPECT_GT(machine.engine.counts().checked, 9000U);
}

TEST(EngineTest, TheCheckFindsAFieldThatTheKeyLacks) {
  Collatz machine(kChecking, Fault::kFieldMissingFromKey);
  EXPECT_THAT([&] { machine.simulate(100); },
              testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("a key lacks")));
}

TEST(EngineTest, TheCheckFindsAChangeThatARollbackMisses) {
  Collatz machine(kChecking, Fault::kChangeOutsideJournal);
  EXPECT_THAT([&] { machine.simulate(100); },
              testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("other data")));
}

TEST(KeyTest, ARestorePoisonsWhatIsNotLiveAndMovesDeadlines) {
  bool live = false;
  std::uint32_t value = 7;
  std::array<Cycle, 3> deadlines = {90, 103, kNever};
  const auto describe = [&](auto key, Cycle now) {
    key(live);
    key.when(live, value);
    for (Cycle& deadline : deadlines) key.deadline(deadline, now);
  };
  std::array<char, 8> bytes{};
  describe(KeyWriter(bytes.data()), 100);
  describe(KeyReader(bytes.data()), 500);
  EXPECT_EQ(value, 0xA5A5A5A5);
  EXPECT_THAT(deadlines, testing::ElementsAre(500, 503, kNever));
}

}  // namespace
}  // namespace vp::replay
