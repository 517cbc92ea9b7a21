// The host that guests talk to, through HTIF and semihosting.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "models/bus/archive.h"
#include "models/isa/csr_numbers.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"
#include "platform/guest/semihosting_sites.h"
#include "platform/guest/sources.h"
#include "platform/guest/symbols.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/host/htif.h"
#include "platform/instruments/host/output_files.h"
#include "platform/instruments/host/semihosting.h"
#include "platform/sim/registry.h"

namespace vp::host {
namespace {

struct HostConfig {
  bool semihosting = true;
};

struct HostPlan {
  /// Null for a hart that runs no program of the user's.
  std::array<std::shared_ptr<const ProgramInputs>, VP_MAX_CORES> inputs;
  std::array<bool, VP_MAX_CORES> semihosted{};
};

void check_inputs_arrive(const Image& program, const CoreConfig& core, bool semihosted, PreparedRun& run) {
  if (is_source_file(core.program) || (core.args.empty() && core.files.empty())) return;
  if (program.find(symbols::kInputs) || (!semihosted && !program.find(symbols::kFromHost))) {
    throw InputError(
        "this program is linked already, and asks no host for its args or files",
        {.where = core.program, .hint = "give its source files instead, or link it for semihosting or HTIF"});
  }
  const auto is_no_word = [](const std::string& text) { return text.empty() || text.find(' ') != std::string::npos; };
  if (const auto split = std::ranges::find_if(core.args, is_no_word); semihosted && split != core.args.end()) {
    run.notices.push_back(
        fmt::format("semihosting has one command line, so {} will not arrive as one argument", in_quotes(*split)));
  }
}

void plan_host(RunPlan& plan, PreparedRun& run) {
  const RunConfig& config = plan.config;
  if (config.boots_linux()) return;
  HostPlan& host = plan.part<HostPlan>();
  for (unsigned hart = 0; hart < VP_MAX_CORES; ++hart) {
    // Bare harts share a program, even those that the boot ROM sends there.
    if (config.bare_harts != 0 && hart != 0) {
      if (!plan.starts[hart]) continue;
      host.inputs[hart] = host.inputs[0];
      host.semihosted[hart] = host.semihosted[0];
      continue;
    }
    const CoreConfig& core = config.cores[hart];
    if (is_built_in(core.program)) continue;
    const Image& program = plan.images[plan.programs[hart]];
    host.semihosted[hart] = config.part<HostConfig>().semihosting && uses_semihosting(program);
    check_inputs_arrive(program, core, host.semihosted[hart], run);
    std::vector<std::string> arguments = {std::filesystem::path(core.program).stem()};
    arguments.insert(arguments.end(), core.args.begin(), core.args.end());
    host.inputs[hart] = std::make_shared<const ProgramInputs>(std::move(arguments), core.files);
    run.digest = Digest().add(run.digest).add(host.inputs[hart]->bytes_at(0)).hex();
  }
  for (unsigned hart = 0; hart < VP_MAX_CORES; ++hart) {
    if (host.semihosted[hart]) replace_semihosting_calls(plan.images[plan.programs[hart]]);
  }
}

/// What the harts that run one image share.
struct Program {
  GuestFiles files;
  std::vector<Htif> mailboxes{};
};

/// Stops the clock at each of a hart's requests, of which a cycle has one at most.
class RequestWatch final : public CoreObserver {
 public:
  struct Request {
    Address pc = 0;
    /// Null for semihosting.
    Htif* mailbox = nullptr;
    std::uint64_t word = 0;
  };

  RequestWatch(Clock& clock, unsigned hart, Program& program, bool semihosted)
      : hart(hart), program(program), clock_(clock), semihosted_(semihosted) {
    want_commits(semihosted);
    std::vector<Address> watched;
    for (const Htif& mailbox : program.mailboxes) watched.push_back(mailbox.tohost());
    want_only_stores_to(watched);
  }

  void on_commit(const Commit& commit, Cycle /*now*/) override {
    if (semihosted_ && commit.instruction == kSemihostingFence) note({.pc = commit.pc});
  }
  void on_store(const Store& store, Cycle /*now*/) override {
    for (Htif& mailbox : program.mailboxes) {
      if (store.address == mailbox.tohost() && is_host_request(store.value)) note({store.pc, &mailbox, store.value});
    }
  }

  const unsigned hart;
  Program& program;
  Semihosting semihosting;
  std::optional<Request> request;

 private:
  void note(const Request& made) {
    request = made;
    clock_.stop();
  }

  Clock& clock_;
  bool semihosted_;
};

class Host final : public Instrument {
 public:
  explicit Host(Simulation& run) : run_(run), plan_(run.plan.part<HostPlan>()), memory_(run.soc), outputs_(run) {
    for (unsigned hart = 0; hart < VP_MAX_CORES; ++hart) {
      if (!plan_.inputs[hart]) continue;
      run.soc.core(hart).tile.add_observer(
          watches_.emplace_back(run.soc.clock, hart, program_at(run.plan.programs[hart]), plan_.semihosted[hart]));
    }
  }

  Cycle due() const override {
    Cycle due = memory_.is_settling() ? run_.now() + 1 : kNever;
    for (const auto& [index, program] : programs_) {
      for (const Htif& mailbox : program.mailboxes) due = std::min(due, mailbox.due());
    }
    return due;
  }

  void serve() override {
    if (memory_.is_settling()) memory_.settle();
    for (RequestWatch& watch : watches_) {
      const std::optional<RequestWatch::Request> request = std::exchange(watch.request, std::nullopt);
      if (!request) continue;
      try {
        request->mailbox != nullptr ? request->mailbox->take(caller_of(watch, 0), request->word) : semihost(watch);
      } catch (const Unserved& refusal) {
        ending_ = {RunStatus::kFailed, fmt::format("hart {} at {} {}", watch.hart,
                                                   place_text(request->pc, run_.plan.images), refusal.what())};
      }
    }
    for (auto& [index, program] : programs_) {
      for (Htif& mailbox : program.mailboxes) {
        if (mailbox.due() <= run_.now()) mailbox.answer(run_.now());
      }
    }
  }

  std::optional<Ending> verdict() const override { return ending_; }

  void finish(RunResult& result) override {
    // picolibc keeps no list of its streams, so its exit() flushes them only with the SDK's help.
    const auto has_picolibc_streams = [](const Image& image) { return image.find("__bufio_put").has_value(); };
    if (std::ranges::any_of(run_.plan.images, has_picolibc_streams)) {
      for (const std::string& name : outputs_.open_files()) {
        result.warnings.push_back(
            fmt::format("the guest did not close {}, which lacks whatever picolibc still had in its buffer; call "
                        "fclose before the end",
                        in_quotes(name)));
      }
    }
    outputs_.save(result);
  }

  bool come_to_rest() override {
    const auto is_at_rest = [](const auto& entry) {
      return std::ranges::all_of(entry.second.mailboxes, &Htif::is_at_rest);
    };
    return !memory_.is_settling() && std::ranges::all_of(programs_, is_at_rest);
  }

  void serialize(Archive& archive) override {
    archive.part("host", [&] {
      outputs_.serialize(archive);
      for (RequestWatch& watch : watches_) watch.semihosting.serialize(archive, run_);
      for (auto& [index, program] : programs_) {
        program.files.serialize(archive);
        for (Htif& mailbox : program.mailboxes) mailbox.serialize(archive);
      }
    });
  }

 private:
  Program& program_at(std::size_t index) {
    const auto [entry, is_new] = programs_.try_emplace(index, Program{GuestFiles(outputs_)});
    const Image& image = run_.plan.images[index];
    const std::optional<Image::Symbol> tohost = image.find(symbols::kToHost);
    if (!is_new || !tohost) return entry->second;
    std::optional<Address> fromhost;
    if (const auto symbol = image.find(symbols::kFromHost))
      fromhost = image.physical_addresses(symbol->address).front();
    for (const Address address : image.physical_addresses(tohost->address))
      entry->second.mailboxes.emplace_back(memory_, address, fromhost);
    return entry->second;
  }

  Caller caller_of(const RequestWatch& watch, std::uint64_t satp) {
    return {run_, watch.hart, *plan_.inputs[watch.hart], watch.program.files, {memory_, watch.hart, satp}};
  }

  void semihost(RequestWatch& watch) {
    Tile& tile = run_.soc.core(watch.hart).tile;
    const std::uint64_t satp = tile.privilege() == isa::kMachine ? 0 : tile.read_csr(isa::csr::kSatp).value_or(0);
    tile.patch_register(isa::kA0, watch.semihosting.call(caller_of(watch, satp), tile.read_register(isa::kA0),
                                                         tile.read_register(isa::kA0 + 1)));
  }

  Simulation& run_;
  const HostPlan& plan_;
  CoreMemory memory_;
  Outputs outputs_;
  /// By the index of their images.
  std::map<std::size_t, Program> programs_;
  std::deque<RequestWatch> watches_;
  std::optional<Ending> ending_;
};

}  // namespace
}  // namespace vp::host

namespace vp {

void register_host(Registry& registry) {
  registry.add_keys({{"host.semihosting", kBoolean, field_of(&host::HostConfig::semihosting),
                      "`false`: a semihosting call traps as any `ebreak` does"}});
  registry.add_figures({non_numeric(kOutputFiles, "Only if the programs wrote files: their names")});
  registry.instruments.push_back({.prepare = host::plan_host, .attach = [](Simulation& run) {
                                    const auto& inputs = run.plan.part<host::HostPlan>().inputs;
                                    return std::ranges::count(inputs, nullptr) == VP_MAX_CORES
                                               ? nullptr
                                               : attach<host::Host>(run);
                                  }});
}

}  // namespace vp
