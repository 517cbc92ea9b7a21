// A build is reused until a file changes that the compiler, the assembler or the linker has read.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "platform/guest/compiler.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

struct StaleBuilds : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("main.c", "int main(void) { return 0; }");
  }

  /// Of the symbol `answer`, as a new process would build it.
  Address answer() const { return Compiler().build(job).find("answer").value().address; }

  /// Puts a digit into the file, and leaves its size and time as they were.
  static void edit(const fs::path& file, std::string_view text, int digit) {
    const auto time = fs::file_time_type::clock::now() - std::chrono::hours(1);
    const auto kept = fs::exists(file) ? fs::last_write_time(file) : time;
    write(file, fmt::format(fmt::runtime(text), digit));
    fs::last_write_time(file, kept);
  }

  void expect_to_follow(const fs::path& file, std::string_view text, const std::string& then_run = "true") const {
    for (const int digit : {1, 2}) {
      edit(file, text, digit);
      ASSERT_EQ(std::system(then_run.c_str()), 0);
      EXPECT_EQ(answer(), digit) << file;
    }
  }

  /// From now on each link is counted, and followed by this command of the shell.
  static void after_each_link(const std::string& command) {
    const std::string path = std::getenv("PATH");
    write("bin/riscv64-unknown-elf-gcc", fmt::format(R"(#!/bin/sh
        PATH='{}' riscv64-unknown-elf-gcc "$@" || exit
        case "$*" in *" -T "*" -o "*) printf x >>links; {} ;; esac)",
                                                     path, command));
    fs::permissions("bin/riscv64-unknown-elf-gcc", fs::perms::owner_all);
    setenv("PATH", (fs::absolute("bin").string() + ':' + path).c_str(), 1);
  }
  static std::size_t links() { return read("links").size(); }

  static constexpr const char* kInC = R"(__asm__(".globl answer; .set answer, {}");)";
  static constexpr const char* kInAssembly = ".globl answer; .set answer, {}\n";

  CompileJob job{.name = "main.c", .sources = {"main.c"}, .flags = {"-DVP_MAIN_HART=0"}};
};

TEST_F(StaleBuilds, APreprocessedSourceCounts) {
  write("made.c", "");
  job.sources.emplace_back("made.i");
  expect_to_follow("made.i", std::string("# 1 \"made.c\"\n") + kInC);
}

TEST_F(StaleBuilds, APrecompiledHeaderCounts) {
  write("main.c", "#include \"big.h\"\nint main(void) { return 0; }");
  write("big.h", "");
  expect_to_follow("source.h", kInC,
                   compiler_command(Processor::kCore) + " --specs=picolibc.specs -O2 -g -c source.h -o big.h.gch");
}

TEST_F(StaleBuilds, AFileThatHidesAnAssemblersIncludeCountsWhateverItsName) {
  job.sources.emplace_back("a.s");
  job.flags.insert(job.flags.end(), {"-Iearly", "-Ilate"});
  for (const std::string name : {"sub/j.inc", "k.h"}) {
    write("a.s", ".include \"" + name + "\"\n");
    edit("late/" + name, kInAssembly, 1);
    EXPECT_EQ(answer(), 1) << name;
    edit("early/" + name, kInAssembly, 2);
    EXPECT_EQ(answer(), 2) << name;
  }
}

TEST_F(StaleBuilds, EachToolsFilesCountWhateverTheirNames) {
  write("main.c", "#include \"a $b#/c d.h\"\nint main(void) { return 0; }");
  write("e $f.s", ".include \"a $b#/g$ #.inc\"\n");
  write("more.ld", "INCLUDE \"a $b#/h #$.ld\"\n");
  job.sources.emplace_back("e $f.s");
  job.flags.insert(job.flags.end(), {"more.ld", "-MMD", "-MP"});
  const std::map<std::string, std::string> files = {
      {"a $b#/c d.h", kInC}, {"a $b#/g$ #.inc", kInAssembly}, {"a $b#/h #$.ld", "answer = {};"}};
  after_each_link("true");
  for (const auto& [file, text] : files) {
    for (const auto& other : files) write(other.first, "");
    expect_to_follow(file, text);
  }
  write("unread.h", "");
  EXPECT_EQ(answer(), 2);
  EXPECT_EQ(links(), 6) << "the last was not from the cache";

  fs::remove("a $b#/g$ #.inc");
  EXPECT_THAT(error_of([this] { answer(); }), testing::HasSubstr("does not build"));
}

TEST_F(StaleBuilds, AnEmbeddedFileCountsOnThePeToo) {
  write("main.c", R"(__asm__(".data; .globl blob; blob: .incbin \"blob.bin\"; .text");
                     extern volatile char blob; int main(void) { return blob; })");
  job.processor = Processor::kPe;
  for (const int digit : {1, 2}) {
    edit("blob.bin", "{}", digit);
    const Image image = Compiler().build(job);
    EXPECT_EQ(image.bytes_at(image.find("blob").value().address, 1).front(), '0' + digit);
  }
}

TEST_F(StaleBuilds, WhatIsAssembledAtLinkTimeCounts) {
  write("main.c", read("main.c") + R"(__asm__(".include \"value.inc\"");)");
  job.flags.emplace_back("-flto");
  expect_to_follow("value.inc", kInAssembly);
}

TEST_F(StaleBuilds, LibrariesCountAndSoDoTheMembersOfAThinOne) {
  const std::string assemble = compiler_command(Processor::kCore) + " -c member.s";
  job.flags.insert(job.flags.end(), {"-Wl,-u,answer", "-L.", "-lwhole"});
  expect_to_follow("member.s", kInAssembly, assemble + " && riscv64-unknown-elf-ar rcs libwhole.a member.o");
  ASSERT_EQ(std::system("riscv64-unknown-elf-ar rcsT libthin.a member.o"), 0);
  job.flags.back() = "-lthin";
  expect_to_follow("member.s", kInAssembly, assemble);
}

TEST_F(StaleBuilds, ResponseAndSpecFilesCount) {
  job.flags.emplace_back("@flags");
  expect_to_follow("flags", "-Wl,--defsym=answer={}");
  job.flags.back() = "-Wl,@flags";
  expect_to_follow("flags", "--defsym=answer={}");
  job.flags.back() = "--specs=my.specs";
  expect_to_follow("my.specs", "*link:\n+ --defsym=answer={}\n\n");
}

TEST_F(StaleBuilds, ANewFileThatHidesAnotherCounts) {
  write("main.c", R"(#if __has_include("local.h")
                     #include "local.h"
                     #else
                     __asm__(".include \"value.inc\"");
                     #endif
                     int main(void) { return 0; })");
  job.flags.insert(job.flags.end(), {"-I", "first", "-Isecond"});
  edit("second/value.inc", kInAssembly, 1);
  write("first/other", "");
  EXPECT_EQ(answer(), 1);
  edit("first/value.inc", kInAssembly, 2);
  EXPECT_EQ(answer(), 2);
  edit("local.h", kInC, 3);
  EXPECT_EQ(answer(), 3);
}

TEST_F(StaleBuilds, AFileSavedDuringTheBuildIsBuiltAgain) {
  job.sources.emplace_back("value.s");
  edit("value.s", kInAssembly, 1);
  edit("next.s", kInAssembly, 2);
  after_each_link("cp -p next.s value.s");
  EXPECT_EQ(answer(), 1);
  EXPECT_EQ(answer(), 2);
}

TEST_F(StaleBuilds, ADamagedEntryIsBuiltAgain) {
  write("main.c", read("main.c") + fmt::format(kInC, 4));
  write(Compiler().build(job).file, "torn");
  EXPECT_EQ(answer(), 4);
}

TEST_F(StaleBuilds, TheUsersFlagsDoNotReachTheSdk) {
  write("config.h", "#include <stdint.h>\ntypedef uint32_t cell;\ncell answer = 5;\n");
  write("main.c", "int main(void) { return (int)answer; }\n");
  job.flags.insert(job.flags.end(), {"-include", "config.h", "-std=c89", "-pedantic-errors", "-D", "t0=1", "-xc"});
  for (const Processor processor : {Processor::kCore, Processor::kPe}) {
    job.processor = processor;
    EXPECT_EQ(Compiler().build(job).bytes_at(answer(), 1).front(), 5);
  }
}

}  // namespace
}  // namespace vp
