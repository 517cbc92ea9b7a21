#include "platform/instruments/linux/task_watch.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>

#include "models/isa/csr_numbers.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"
#include "platform/instruments/linux/job.h"

namespace vp::linux {
namespace {

constexpr unsigned kPageBits = 12;
constexpr Address kPageNumberMask = (Address{1} << 44) - 1;

/// The top of a stack is the path that exec was given, its terminator, and a null pointer.
std::optional<std::string> path_at_end(std::string_view page) {
  const std::size_t end = page.size() - 1 - sizeof(Address);
  if (page.find_last_not_of('\0') != end - 1) return std::nullopt;
  const std::size_t start = page.rfind('\0', end - 1) + 1;
  return std::string(page.substr(start, end - start));
}

}  // namespace

void TaskWatch::Core::on_commit(const Commit& commit, Cycle /*now*/) {
  privilege_ = commit.privilege;
  after_trap_return_ = false;
  if (privilege_ == isa::kSupervisor) follow_kernel(commit);
  if (in_user_mode() && has_changed_) enter_user_mode();
}

void TaskWatch::Core::on_trap(const Trap& trap, Cycle /*now*/) {
  if (std::exchange(after_trap_return_, false) || in_user_mode())
    privilege_ = trap.pc >> 63 != 0 ? isa::kSupervisor : isa::kUser;
  if (in_user_mode() && has_changed_) enter_user_mode();
}

void TaskWatch::Core::on_trap_return(Cycle /*now*/) {
  after_trap_return_ = true;
  if (!has_changed_ || privilege_ != isa::kSupervisor) return;
  needs_reading_ = true;
  watch_.run_.soc.clock.stop();
}

void TaskWatch::Core::follow_kernel(const Commit& commit) {
  constexpr unsigned kTp = 4;
  constexpr unsigned kA1 = isa::kA0 + 1;
  if (commit.rd == isa::kA0 || commit.rd == kA1) arguments_[commit.rd - isa::kA0] = commit.rd_value;
  if (commit.rd == isa::kRa) {
    return_address_ = commit.rd_value;
    if (!commit.is_load) call_returns_to_ = commit.rd_value;
  }
  const bool may_write_satp = isa::field(commit.instruction, 31, 20) == isa::csr::kSatp;
  if (commit.rd != kTp && !may_write_satp) return;
  const isa::Instruction instruction = isa::decode(commit.instruction, isa::Isa::kRv64Gc);
  has_changed_ |= may_write_satp && instruction.op == isa::Op::kCsrWrite;
  // The kernel keeps its current task in tp, and __switch_to(prev, next) ends with `mv tp, a1`.
  if (commit.rd == kTp && instruction.unit == isa::Unit::kAlu && (instruction.rs1 == kA1 || instruction.rs2 == kA1))
    switch_tasks();
}

void TaskWatch::Core::switch_tasks() {
  watch_.slot_of_[arguments_[0]] = slot_;
  const auto [next, is_unseen] = watch_.slot_of_.try_emplace(arguments_[1]);
  if (is_unseen) next->second = watch_.add_slot();
  slot_ = next->second;
  // All tasks sleep in the one call of __switch_to, so only a new one returns elsewhere.
  if (return_address_ != call_returns_to_) watch_.slots_[slot_] = {.task = {.slot = slot_, .life = ++watch_.lives_}};
  has_changed_ = true;
  // Whoever works the cores' steps off one core after the other then meets a task that migrates in the right order.
  watch_.run_.soc.clock.stop();
}

void TaskWatch::Core::enter_user_mode() {
  has_changed_ = false;
  State& own = watch_.slots_[slot_];
  if (reading_.page_table != own.page_table) enter_address_space(own);
  if (!own.program_of || own.program_of == index_) return;
  Core& home = watch_.cores_[*own.program_of];
  home.has_strayed_ |= own.page_table == home.process_table_;
}

void TaskWatch::Core::enter_address_space(State& own) {
  for (Core& core : watch_.cores_) core.was_replaced_ |= own.task.life == core.first_thread_;
  const bool has_executed = own.page_table != 0;
  own = reading_;
  own.task.slot = slot_;
  own.task.life = ++watch_.lives_;
  // Threads and children come after it. Its exec may lie before a snapshot.
  if (own.program_of == index_ && (has_executed || first_thread_ == 0)) {
    first_thread_ = own.task.life;
    process_table_ = own.page_table;
  }
}

const TaskWatch::Core* TaskWatch::of(Simulation& run, unsigned core) {
  auto* watch = run.find<TaskWatch>();
  if (watch == nullptr) return nullptr;
  for (unsigned index = watch->cores_.size(); index < run.soc.cores(); ++index)
    run.soc.core(index).tile.add_observer(watch->cores_.emplace_back(*watch, index));
  return &watch->cores_.at(core);
}

void TaskWatch::serve() {
  for (Core& core : cores_) {
    if (std::exchange(core.needs_reading_, false)) core.reading_ = read_address_space(core);
  }
}

std::uint32_t TaskWatch::add_slot() {
  const auto slot = static_cast<std::uint32_t>(slots_.size());
  slots_.push_back({.task = {.slot = slot, .life = ++lives_}});
  return slot;
}

TaskWatch::Core::State TaskWatch::read_address_space(const Core& core) {
  const std::uint64_t satp = run_.soc.core(core.index_).tile.read_csr(isa::csr::kSatp).value_or(0);
  Core::State found{.page_table = (satp & kPageNumberMask) << kPageBits};
  if (found.page_table == core.state().page_table) return found;
  // Only the page of the uprobes' instructions may lie above the stack.
  int pages_left = 2;
  const std::string path = executed_path(core.index_, found.page_table, 2, pages_left).value_or("");
  found.task.program = program_at(path);
  for (unsigned owner = 0; owner < run_.soc.cores(); ++owner) {
    if (found.task.program == run_.plan.programs[owner] && is_launch_path(path)) found.program_of = owner;
  }
  return found;
}

// Searches the user's half of an Sv39 table downwards.
std::optional<std::string> TaskWatch::executed_path(unsigned core, Address table, int level, int& pages_left) {
  constexpr std::uint64_t kValid = 1;
  constexpr std::uint64_t kPermissions = 0xE;
  constexpr unsigned kFlagBits = 10;
  std::array<std::uint64_t, (1 << kPageBits) / sizeof(std::uint64_t)> entries{};
  const std::span bytes(reinterpret_cast<std::uint8_t*>(entries.data()), sizeof entries);
  if (!is_plain_memory(table) || !memory_.read(core, table, bytes)) return std::nullopt;
  if (level < 0) {
    --pages_left;
    return path_at_end({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  for (std::size_t index = level == 2 ? entries.size() / 2 : entries.size(); index-- > 0 && pages_left > 0;) {
    const std::uint64_t entry = entries[index];
    if ((entry & kValid) == 0 || ((entry & kPermissions) != 0) != (level == 0)) continue;
    const Address below = (entry >> kFlagBits & kPageNumberMask) << kPageBits;
    if (auto path = executed_path(core, below, level - 1, pages_left)) return path;
  }
  return std::nullopt;
}

std::uint32_t TaskWatch::program_at(const std::string& path) const {
  const std::filesystem::path file = std::filesystem::path(path).lexically_normal();
  const auto& installed = run_.plan.part<Job>().programs;
  if (const auto program = installed.find(file); program != installed.end()) return program->second;
  if (file != "/init" && file.parent_path() != "/bin") return Task::kUnknownProgram;
  // The rest of /bin are links to BusyBox.
  const std::vector<Image>& images = run_.plan.images;
  for (const std::string& name : {file.filename().string(), std::string("busybox")}) {
    const auto is_it = [&name](const Image& image) { return image.is_process && image.name == name; };
    if (const auto image = std::ranges::find_if(images, is_it); image != images.end()) return image - images.begin();
  }
  return Task::kUnknownProgram;
}

}  // namespace vp::linux
