// The fast core against QEMU: the PC and all registers before every instruction of compiled programs.
#include <gtest/gtest.h>

#include <cstdlib>

#include "platform/guest/compiler.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

/// The PC takes the place of x0.
using State = std::array<std::uint64_t, 32>;

void run_command(const std::string& command) { ASSERT_EQ(std::system(command.c_str()), 0) << command; }

// Each state is a line "pc VALUE", and lines of "xN/NAME VALUE".
std::vector<State> read_qemu_log(const std::string& file) {
  std::vector<State> states;
  std::ifstream log(file);
  for (std::string name, value; log >> name >> value;) {
    if (name == "pc") states.emplace_back();
    if (name == "x0/zero") continue;
    states.back().at(name == "pc" ? 0 : std::stoul(name.substr(1))) = std::stoull(value, nullptr, 16);
  }
  return states;
}

struct StateRecorder final : CoreObserver {
  void on_commit(const Commit& commit, Cycle /*now*/) override {
    state[0] = commit.pc;
    states.push_back(state);
    state[commit.rd] = commit.rd_value;
  }

  State state{};
  std::vector<State> states;
};

std::vector<State> run_on_fast_core(const std::string& elf) {
  RunConfig config = bare(elf);
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  StateRecorder recorder;
  const FreshKernel kernel;
  const ScratchFolder folder;
  const auto attach = [&](Soc& soc) { soc.core(0).tile.add_observer(recorder); };
  const RunResult result =
      simulate(prepare_runs({config}).front(), folder.path(), {.console = {}, .progress = {}, .attach = attach});
  EXPECT_EQ(result.status, RunStatus::kFinished);
  recorder.states.resize(result.cores[0].whole_run.instructions);
  return recorder.states;
}

void expect_agreement(const std::string& program, const std::string& flags) {
  SCOPED_TRACE(program + " " + flags);
  const ScratchFolder folder;
  const std::string elf = folder.path() / "guest.elf";
  const std::string log = folder.path() / "qemu.log";
  ASSERT_NO_FATAL_FAILURE(run_command(
      fmt::format("cd '{}/tests/models/isa/guests' && {} --specs=picolibc.specs -nostartfiles -T link.ld {} start.S {} "
                  "-lm -o '{}'",
                  VP_SOURCE_DIR, compiler_command(Processor::kCore), flags, program, elf)));
  ASSERT_NO_FATAL_FAILURE(run_command(fmt::format("qemu-riscv64 -singlestep -d cpu,nochain -D '{}' '{}'", log, elf)));
  const std::vector<State> expected = read_qemu_log(log);
  const std::vector<State> found = run_on_fast_core(elf);

  constexpr std::size_t kAfterTheLastStore = 2;
  // From the second, since QEMU starts with a stack pointer.
  for (std::size_t index = 1; index < std::min(expected.size(), found.size()); ++index) {
    const auto [wanted, seen] = std::ranges::mismatch(expected[index], found[index]);
    ASSERT_EQ(wanted, expected[index].end()) << fmt::format(
        "after instruction {} at {:#x}, register {} (0 is the PC) is {:#x} in QEMU and {:#x} on the fast core", index,
        expected[index - 1][0], wanted - expected[index].begin(), *wanted, *seen);
  }
  EXPECT_EQ(found.size() + kAfterTheLastStore, expected.size());
  fmt::print("{} {}: {} instructions\n", program, flags, found.size());
}

void expect_agreement(const std::string& program) {
  for (const char* flags : {"-O0", "-O2"}) expect_agreement(program, flags);
}

TEST(QemuTest, Arithmetic) { expect_agreement("arithmetic.c"); }
TEST(QemuTest, MemoryAndAtomics) { expect_agreement("memory.c"); }
TEST(QemuTest, TheCLibrary) { expect_agreement("library.c"); }
TEST(QemuTest, SoftFloat) { expect_agreement("soft_float.c"); }

}  // namespace
}  // namespace vp::test
