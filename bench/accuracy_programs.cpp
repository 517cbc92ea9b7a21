#include "bench/accuracy_programs.h"

#include "common/data_dir.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/workloads/disparity/disparity.h"
#include "platform/workloads/stressor/stressor_config.h"

namespace vp::bench {
namespace {

std::string source_of(const std::string& name) { return data_dir() / "bench" / "programs" / (name + ".c"); }

Program compiled(const std::string& name, unsigned harts = 1) {
  RunConfig config;
  config.cores[0].program = source_of(name);
  config.bare_harts = harts;
  return {name, config, harts > 1};
}

Program built_in(const std::string& name, std::uint32_t accesses) {
  RunConfig config;
  config.cores[0] = {.program = name, .ways = {}, .accesses = accesses};
  config.part<DisparityConfig>() = {.width = 24, .height = 18, .levels = 4};
  return {name, config};
}

// As in the regulation study, with an LLC of 64 KiB so that the stressors are soon steady.
Program contended(const std::string& name, const std::string& victim, const std::string& stressor,
                  const std::string& firmware) {
  RunConfig config;
  config.soc.llc.sets = 64;
  config.part<StressorConfig>() = {.llc_bytes = 32 << 10, .mm_bytes = 64 << 10};
  config.part<DisparityConfig>() = {.width = 20, .height = 14, .levels = 2};
  config.pe_firmware = firmware;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    config.cores[core] = {core == 0 ? victim : stressor, {4 * core, 4 * core + 1, 4 * core + 2, 4 * core + 3}};
    config.part<RegulatorConfig>().shares[core] = 25;
  }
  return {name, config, true};
}

Program held_out(Program program) {
  program.held_out = true;
  return program;
}

}  // namespace

std::vector<Program> accuracy_programs() {
  return {
      compiled("branchy"),
      compiled("pointer_chase"),
      compiled("divides"),
      compiled("stores"),
      compiled("large_code"),
      compiled("locks", VP_NUM_CORES),
      built_in("disparity", 0),
      built_in("paging", 2000),
      built_in("copy", 2048),
      contended("contended", "disparity", "mm_rw", std::string(kNoFirmware)),
      contended("regulated", "disparity", "mm_rw", "token_bucket"),
      held_out(compiled("queens")),
      held_out(compiled("matrix")),
      held_out(compiled("interpreter")),
      held_out(compiled("word_count")),
      held_out(compiled("sieve")),
      held_out(compiled("pipeline", VP_NUM_CORES)),
      held_out(contended("words_mempol", source_of("word_count"), "llc_rw", "mempol")),
  };
}

}  // namespace vp::bench
