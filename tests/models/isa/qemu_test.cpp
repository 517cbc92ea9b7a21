// The cores against QEMU: the PC and all registers before every instruction of compiled programs.
#include <gtest/gtest.h>

#include <cstdlib>

#include "models/isa/instruction.h"
#include "platform/guest/compiler.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

/// The PC takes the place of x0.
using State = std::array<std::uint64_t, isa::kRegisters>;

void run_command(const std::string& command) { ASSERT_EQ(std::system(command.c_str()), 0) << command; }

// Each state is a line "pc VALUE", and lines of "xN/NAME VALUE" and perhaps "fN/NAME VALUE".
std::vector<State> read_qemu_log(const std::string& file) {
  std::vector<State> states;
  std::ifstream log(file);
  for (std::string name, value; log >> name >> value;) {
    if (name == "pc") states.emplace_back();
    if (name == "x0/zero") continue;
    const std::size_t index = name == "pc" ? 0 : std::stoul(name.substr(1)) + (name[0] == 'f' ? isa::kF0 : 0);
    states.back().at(index) = std::stoull(value, nullptr, 16);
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

std::vector<State> run_on_core(const std::string& elf, Fidelity fidelity) {
  RunConfig config = bare(elf);
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = fidelity;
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

constexpr std::string_view kWithoutFpu = "-march=rv64imac -mabi=lp64";
constexpr std::string_view kWithFpu = "-march=rv64imafdc -mabi=lp64d";

void expect_agreement(const std::string& program, const std::string& flags, Fidelity fidelity) {
  SCOPED_TRACE(program + " " + flags);
  const ScratchFolder folder;
  const std::string elf = folder.path() / "guest.elf";
  const std::string log = folder.path() / "qemu.log";
  ASSERT_NO_FATAL_FAILURE(run_command(
      fmt::format("cd '{}/tests/models/isa/guests' && {} --specs=picolibc.specs -nostartfiles -T link.ld {} start.S {} "
                  "-lm -o '{}'",
                  VP_SOURCE_DIR, compiler_command(Processor::kCore), flags, program, elf)));
  ASSERT_NO_FATAL_FAILURE(run_command(fmt::format("qemu-riscv64 -singlestep -d cpu,nochain{} -D '{}' '{}'",
                                                  flags.starts_with(kWithFpu) ? ",fpu" : "", log, elf)));
  const std::vector<State> expected = read_qemu_log(log);
  std::vector<State> found = run_on_core(elf, fidelity);
  constexpr std::size_t kTurnsTheFpuOn = 2;
  ASSERT_GT(found.size(), kTurnsTheFpuOn);
  found.erase(found.begin() + kTurnsTheFpuOn);

  constexpr std::size_t kAfterTheLastStore = 2;
  // From where both have the same stack pointer.
  for (std::size_t index = kTurnsTheFpuOn + 1; index < std::min(expected.size(), found.size()); ++index) {
    const auto [wanted, seen] = std::ranges::mismatch(expected[index], found[index]);
    ASSERT_EQ(wanted, expected[index].end()) << fmt::format(
        "after instruction {} at {:#x}, register {} (0 is the PC) is {:#x} in QEMU and {:#x} on the core", index,
        expected[index - 1][0], wanted - expected[index].begin(), *wanted, *seen);
  }
  EXPECT_EQ(found.size() + kAfterTheLastStore, expected.size());
  fmt::print("{} {}: {} instructions\n", program, flags, found.size());
}

void expect_agreement(const std::string& program) {
  for (const char* flags : {"-O0", "-O2"})
    expect_agreement(program, fmt::format("{} {}", kWithoutFpu, flags), Fidelity::kFast);
}

TEST(QemuTest, Arithmetic) { expect_agreement("arithmetic.c"); }
TEST(QemuTest, MemoryAndAtomics) { expect_agreement("memory.c"); }
TEST(QemuTest, TheCLibrary) { expect_agreement("library.c"); }
TEST(QemuTest, SoftFloat) { expect_agreement("soft_float.c"); }

void expect_floats_to_agree(Fidelity fidelity) {
  expect_agreement("hard_float.c", fmt::format("{} -O2 -frounding-math", kWithFpu), fidelity);
}
TEST(QemuTest, HardFloat) { expect_floats_to_agree(Fidelity::kFast); }
TEST(QemuTest, HardFloatOnTheRtl) { expect_floats_to_agree(Fidelity::kRtl); }

}  // namespace
}  // namespace vp::test
