// Serves --gdb and --gdb-pe.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <list>

#include "common/output_file.h"
#include "common/scratch_folder.h"
#include "common/shell.h"
#include "platform/instruments/gdb/server.h"
#include "platform/instruments/gdb/target.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp::gdb {
namespace {

bool is_plain(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
         std::string_view("/._-+").find(character) != std::string_view::npos;
}

std::string for_gdb(std::string_view word) {
  std::string escaped_word;
  for (const char character : word) escaped_word += fmt::format("{}{}", is_plain(character) ? "" : "\\", character);
  return escaped_word;
}

/// A shell command that starts GDB with the symbols of these ELF files, and connects it.
std::string connect_command(std::span<const std::filesystem::path> files, std::uint16_t port) {
  std::string command = "gdb-multiarch -q";
  for (const std::filesystem::path& file : files) {
    command += &file == files.data()
                   ? " " + shell_word(file.native())
                   : " -ex " + shell_word("with confirm off -- add-symbol-file " + for_gdb(file.native()));
  }
  return command + fmt::format(" -ex 'target remote 127.0.0.1:{}'", port);
}

// A stop keeps the simulation waiting right where it is, in the middle of a cycle. So everything stops together, and no
// model can tell.
class Debugger final : public Instrument {
 public:
  explicit Debugger(Simulation& run) : run_(run), memory_(run.soc) {
    const RunPlan& plan = run.plan;
    if (const auto port = plan.config.debug.gdb_port) {
      add_server(*port, "the harts", make_harts(run.soc, memory_, plan), core_images());
    }
    if (const auto port = plan.config.debug.gdb_pe_port) {
      std::vector<std::unique_ptr<Processor>> pe;
      pe.push_back(make_pe_processor(run.soc.apmu));
      const bool has_symbols = plan.firmware && plan.firmware->elf;
      add_server(*port, "the PE", std::move(pe), has_symbols ? std::vector{&*plan.firmware} : Images{});
    }
  }

  void start() override {
    for (const std::string& invitation : invitations_) notice(invitation);
    wait();
  }

  Cycle due() const override { return memory_.is_settling() ? run_.soc.clock.elapsed() + 1 : kNever; }

  void serve() override {
    if (memory_.is_settling()) memory_.settle();
    serve_servers(0);
    if (is_held()) wait();
  }

  void finish(RunResult& result) override {
    constexpr std::uint64_t kMostCode = 255;
    ended_ = true;
    const bool exited =
        result.status == RunStatus::kFinished || (result.status == RunStatus::kFailed && result.exit_code != 0);
    for (Server& server : servers_) {
      if (exited) {
        server.report_exit(std::min(result.exit_code, kMostCode));
      } else {
        server.offer_post_mortem(result.status == RunStatus::kLimit ? Signal::kTimeLimit : Signal::kAbort,
                                 result.diagnosis);
      }
    }
    wait();
  }

 private:
  using Images = std::vector<const Image*>;

  /// The measured process leads, or else the first hart's program, since GDB prefers that file's symbols.
  Images core_images() const {
    const RunPlan& plan = run_.plan;
    Images images;
    const auto add = [&images](const Image& image) {
      if (image.elf && std::ranges::count(images, &image) == 0) images.push_back(&image);
    };
    if (const Image& measured = plan.images[plan.programs[plan.config.victim()]]; measured.is_process) add(measured);
    for (unsigned hart = 0; hart < plan.config.soc.cores; ++hart) {
      if (plan.starts[hart]) add(plan.images[plan.programs[hart]]);
    }
    std::ranges::for_each(plan.images, add);
    return images;
  }

  std::filesystem::path file_of(const Image& image) {
    if (!image.file.empty() || image.elf == nullptr) return image.file;
    std::filesystem::path path = uncached_.emplace_back().path() / "program.elf";
    OutputFile file(path);
    file.write(*image.elf);
    file.close();
    return path;
  }

  void add_server(std::uint16_t port, std::string_view what, std::vector<std::unique_ptr<Processor>> processors,
                  const Images& images) {
    const Server& server = servers_.emplace_back(
        port, std::move(processors),
        Server::Hooks{.wait = [this] { wait(); },
                      .monitor = [this](std::string_view command) { return run_monitor_command(run_.soc, command); },
                      .kill = [this] { kill(); },
                      .notice = notice});
    std::vector<std::filesystem::path> files;
    for (const Image* image : images) files.push_back(file_of(*image));
    invitations_.push_back(fmt::format("waiting for GDB on port {}, which serves {}:\n  {}", server.port(), what,
                                       connect_command(files, server.port())));
  }

  // A terminal may have the progress line open.
  static void notice(const std::string& text) {
    fmt::print(stderr, "{}vp: {}\n", isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "", text);
  }

  bool is_held() const { return std::ranges::any_of(servers_, &Server::holds_soc); }

  void serve_servers(int timeout_ms) {
    std::vector<pollfd> descriptors;
    for (const Server& server : servers_) std::ranges::copy(server.descriptors(), std::back_inserter(descriptors));
    if (poll(descriptors.data(), descriptors.size(), timeout_ms) <= 0) return;
    for (Server& server : servers_) {
      const bool held_it = server.holds_soc();
      server.serve();
      if (held_it && server.is_waiting_for_stop() && is_held())
        server.tell("the SoC goes on once the debugger on the other port has continued too");
    }
  }

  void wait() {
    constexpr int kSignalCheckMs = 200;  // A signal that comes just before poll() does not end it.
    run_.show_console();
    while (is_held() && !run_.interrupted()) serve_servers(kSignalCheckMs);
    if (run_.interrupted()) dismiss_all(Signal::kInterrupt);
  }

  void kill() {
    if (ended_) return;
    run_.end_run("the debugger killed the run");
    dismiss_all(Signal::kKill);
  }

  void dismiss_all(Signal signal) {
    for (Server& server : servers_) server.report_death(signal);
  }

  Simulation& run_;
  CoreMemory memory_;
  std::list<Server> servers_;
  std::vector<std::string> invitations_;
  /// For the ELF files that the build cache does not have.
  std::list<ScratchFolder> uncached_;
  bool ended_ = false;
};

}  // namespace

}  // namespace vp::gdb

namespace vp {

void register_gdb(Registry& registry) {
  // A debugger looks inside a cycle, so nothing may be ahead of the clock or behind it.
  const auto stay_in_step = [](RunPlan& plan, PreparedRun& /*run*/) {
    plan.config.soc.replay.enabled &= !plan.config.debug.has_debugger();
  };
  registry.instruments.push_back({.prepare = stay_in_step, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.has_debugger() ? attach<gdb::Debugger>(run) : nullptr;
                                  }});
}

}  // namespace vp
