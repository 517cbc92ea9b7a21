#include "tests/platform/twin/random_stream.h"

#include "tests/platform/twin/address_space.h"
#include "tests/platform/twin/snippets.h"
#include "tests/support/float_cases.h"

namespace vp::test {
namespace {

constexpr unsigned kEpisodes = 6;
constexpr unsigned kSnippetsPerEpisode = 60;
constexpr Address kHartCodeBytes = 0x60000;

/// What the harts of one stream share.
struct Stream {
  bool timed = false;
  bool interrupts = false;
  /// In ticks of mtime; long enough for the program to get on between two interrupts.
  unsigned timer_period = 0;
  unsigned rounds = 1;
  Vectors vectors{};
};

class HartProgram {
 public:
  HartProgram(Rng& rng, const Stream& stream, unsigned hart, Assembler& uncached)
      : rng_(rng), stream_(stream), hart_(hart), uncached_(uncached), code_(kCode + (hart + 1) * kHartCodeBytes) {}

  Image::Segment emit() {
    for (unsigned reg = kOtherPointer + 1; reg < kScratch; ++reg) code_.constant(reg, rng_.operand());
    set(kMstatus, kStatusFs);
    for (unsigned reg = 0; reg < 32; ++reg) emit_float_constant(code_, reg, random_float(rng_, 4 << reg % 2), kScratch);
    for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) {
      poke(kFullWord, VP_EVU_BASE + hart_ * VP_EVU_STRIDE + 4 * slot,
           rng_.one_in(4) ? rng_.pick({VP_EVU_MILESTONE, VP_EVU_ISSUE_STALL}) : rng_.below(32));
    }
    if (stream_.interrupts) start_interrupts();
    const Address first_episode = code_.here();
    for (unsigned episode = 0; episode < kEpisodes; ++episode) emit_episode();
    if (stream_.rounds > 1) repeat_from(first_episode);
    if (hart_ == 0) poke(kDoubleWord, kToHost, 1);
    code_.csr(kCsrWrite, 0, kMie, 0);
    code_.emit(kWfi);
    code_.jump(0, code_.here() - 4);
    return code_.segment();
  }

 private:
  void poke(Width width, Address address, std::uint64_t value) {
    code_.constant(kScratch, address);
    code_.constant(kOtherScratch, value);
    code_.store(width, kOtherScratch, kScratch);
  }
  void set(unsigned csr, std::uint64_t value) {
    code_.constant(kScratch, value);
    code_.csr(kCsrWrite, 0, csr, kScratch);
  }

  // The episodes use every register, so the count is at the end of the SRAM.
  void repeat_from(Address start) {
    code_.constant(kScratch, VP_SRAM_BASE + VP_SRAM_SIZE - 8 * (hart_ + 1));
    code_.load(kDoubleWord, kRounds, kScratch);
    code_.op_imm(kAdd, kRounds, kRounds, 1);
    code_.store(kDoubleWord, kRounds, kScratch);
    code_.op_imm(kAdd, kRounds, kRounds, -stream_.rounds);
    code_.branch_over(kNotLess, kRounds, 0, [&] { code_.jump(0, start); });
  }

  void start_interrupts() {
    const unsigned context = 2 * hart_ + (rng_.one_in(4) ? 1 : 0);
    poke(kFullWord, VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_IRQ_UART, 1);
    poke(kFullWord, VP_PLIC_BASE + VP_PLIC_ENABLE + context * VP_PLIC_ENABLE_STRIDE, 1 << VP_IRQ_UART);
    emit_timer_start(code_, stream_.timer_period);
  }

  Episode draw_episode() {
    Episode episode{.timed = stream_.timed, .interrupts = stream_.interrupts};
    episode.privilege = rng_.pick({isa::kMachine, isa::kSupervisor, isa::kUser});
    episode.paged = !rng_.one_in(3);
    episode.data_faults = stream_.timed || rng_.one_in(2);
    episode.borrows_privilege = episode.data_faults && episode.privilege == isa::kMachine && rng_.one_in(3);
    episode.traps_sret = rng_.one_in(6);
    episode.floats = !rng_.one_in(3);
    episode.uncached_function = Snippets(uncached_, rng_, episode).emit_leaf(kResume);
    return episode;
  }

  // The body lies before its set-up, which needs its addresses.
  void emit_episode() {
    const Episode episode = draw_episode();
    Snippets snippets(code_, rng_, episode);
    const Address jump = code_.here();
    code_.jump(0, jump);
    code_.align(16);
    const Address functions = code_.here();
    snippets.emit_functions();
    code_.align(16);
    const Address body = code_.here();
    snippets.emit_body(kSnippetsPerEpisode);
    const Address after_body = code_.here() + kExitBytes;
    code_.constant(kResume, after_body);
    code_.constant(kRounds, -1);
    code_.emit(kEcall);
    while (code_.here() != after_body) code_.emit(kCompressedNop);

    code_.over([](std::uint32_t by) { return Assembler::jump_bits(0, by); },
               [&] {
                 code_.replace(jump, Assembler::jump_bits(0, code_.here() - jump));
                 protect(episode, functions, body);
                 enter(episode, body);
               });
  }

  void protect(const Episode& episode, Address functions, Address functions_end) {
    constexpr unsigned kTopOfRange = 1 << 3;
    constexpr unsigned kPowerOfTwo = 3 << 3;
    constexpr unsigned kLocked = 0x80;
    constexpr unsigned kAll = 7;
    std::array<std::pair<Address, unsigned>, 8> entries{};
    const bool protects_data = episode.data_faults && rng_.one_in(3);
    for (unsigned index = 0; index < 4; ++index) {
      // Only within the data, since a lock lasts. The first entry's range would start at 0.
      const unsigned mode = index == 0 ? kPowerOfTwo : rng_.below(4) << 3;
      const Address size = Address{8} << rng_.below(14);
      const Address start = kData + rng_.below(rng_.pick({64U, kDataBytes})) / size * size;
      const unsigned config = mode | rng_.below(8) | (stream_.timed && rng_.one_in(12) ? kLocked : 0);
      entries[index] = {start + size / 2 - 1, protects_data ? config : 0};
    }
    entries[4] = {functions + Address{4} * rng_.below((functions_end - functions) / 4), 0};
    entries[5] = {functions_end, rng_.one_in(4) ? kTopOfRange | 3 : 0};
    // When a walk is refused, upstream reports the address of whichever access is next.
    entries[6] = {kDataTable + kPageBytes / 2 - 1, stream_.timed && rng_.one_in(8) ? kPowerOfTwo : 0};
    entries[7] = {kNever, kPowerOfTwo | kAll};

    std::uint64_t configs = 0;
    for (unsigned index = 0; index < entries.size(); ++index) {
      set(kPmpaddr0 + index, entries[index].first >> 2);
      configs |= std::uint64_t{entries[index].second} << 8 * index;
    }
    set(kPmpcfg0, configs);
  }

  void enter(const Episode& episode, Address body) {
    constexpr std::uint64_t kSv39 = 8ULL << 60;
    constexpr std::uint64_t kMachineTimer = 1 << 7;
    const Address view = episode.translates_fetches() ? sound_code_view(rng_, episode.privilege == isa::kUser) : 0;
    if (stream_.timed) {
      const Address milestone = VP_EVU_BASE + hart_ * VP_EVU_STRIDE + VP_EVU_MILESTONE0;
      poke(kDoubleWord, milestone + Address{8} * rng_.below(VP_EVU_NUM_MILESTONES), body + view);
    }
    // The last episode may have left an illegal rounding mode.
    set(kMstatus, kStatusFs);
    set(kFrm, rng_.below(5));
    set(kMtvec, stream_.vectors.machine + rng_.below(2));
    set(kStvec, stream_.vectors.supervisor + rng_.below(2));
    // With TSR, the supervisor's handler could not return.
    for (const Csr csr : {kMedeleg, kMideleg}) set(csr, episode.traps_sret ? 0 : rng_.below(1 << 16));
    for (const Csr csr : {kMcounteren, kScounteren}) set(csr, rng_.pick({~0U, ~0U, rng_.below(1 << 20)}));
    if (stream_.interrupts) set(kMie, rng_.pick({0xFFFU, rng_.below(1 << 12)}) | kMachineTimer);
    set(kSatp, (episode.paged ? kSv39 : 0) | std::uint64_t{rng_.below(4)} << 44 | kRootTable / kPageBytes);
    if (!stream_.timed || rng_.one_in(2)) code_.emit(kSfenceVma);

    const bool uncached = rng_.one_in(10);
    if (uncached && !stream_.timed) code_.emit(kFenceI);  // Dirty lines would be out of reach.
    set(kDcacheOn, uncached ? 0 : 1);
    set(kIcacheOn, rng_.one_in(16) ? 0 : 1);

    const bool by_sret = episode.privilege != isa::kMachine && rng_.one_in(3);
    std::uint64_t status = rng_.bits() & (kStatusSie | kStatusSpie | kStatusMpie | kStatusMxr);
    status |= rng_.pick<std::uint64_t>({0, 0, 0, kStatusTvm, kStatusTw}) | (rng_.one_in(5) ? 0 : kStatusSum);
    status |= rng_.one_in(10) ? 0 : rng_.between(1, 3) * kStatusFs;
    status |= episode.privilege * (by_sret ? kStatusSpp : kStatusMpp);
    set(kMstatus, status | (episode.borrows_privilege ? kStatusMprv : 0) | (episode.traps_sret ? kStatusTsr : 0));
    set(by_sret ? kSepc : kMepc, body + view);
    code_.constant(kRounds, 0);
    code_.emit(by_sret ? kSret : kMret);
  }

  /// Room for an episode's last instructions.
  static constexpr Address kExitBytes = 24;

  Rng& rng_;
  const Stream& stream_;
  unsigned hart_;
  Assembler& uncached_;
  Assembler code_;
};

Image::Segment random_data(Rng& rng) {
  Image::Segment segment{kData, kDataBytes, {}};
  while (segment.bytes.size() < kDataBytes) {
    const std::uint64_t word = rng.operand();
    for (unsigned byte = 0; byte < sizeof word; ++byte) segment.bytes.push_back(word >> 8 * byte);
  }
  return segment;
}

SocConfig random_soc(Rng& rng) {
  SocConfig soc;
  soc.llc.fidelity = soc.apmu.fidelity = soc.spu_fidelity = Fidelity::kFast;
  soc.apmu.evu_privilege = rng.one_in(4);
  if (rng.one_in(4)) return soc;
  soc.ccu = {.reads = rng.between(1, 4),
             .snoop_cycles = rng.between(3, 9),
             .response_cycles = rng.between(1, 4),
             .release_cycles = rng.between(1, 3)};
  soc.crossbar = {.request_cycles = rng.between(2, 8), .response_cycles = rng.between(2, 8)};
  soc.llc.sets = 16U << rng.below(7);
  soc.dram = {.read_cycles = rng.between(2, 20), .write_cycles = rng.between(2, 10)};
  return soc;
}

}  // namespace

RunPlan random_stream(unsigned seed, StreamKind kind, unsigned rounds) {
  Rng rng(seed);
  Stream stream{.timed = kind == StreamKind::kTimed, .rounds = rounds};
  stream.interrupts = stream.timed && !rng.one_in(3);
  const unsigned harts = stream.timed ? rng.pick({1, 1, 2, 4}) : 1;
  stream.timer_period = rng.between(800, 1200) + 200 * harts;

  RunPlan plan;
  plan.config.soc = random_soc(rng);
  plan.config.bare_harts = harts;
  plan.config.max_cycles = Cycle{1'000'000} * rounds;
  plan.config.idle_cycles = 10'000;
  plan.tohost_addresses = {kToHost};

  Assembler handlers(kCode);
  Assembler uncached(kUncachedCode);
  stream.vectors = emit_handlers(handlers, stream.timer_period);
  Image& image = plan.images.emplace_back();
  image.segments = {handlers.segment(), random_page_tables(rng), random_data(rng)};
  for (unsigned hart = 0; hart < harts; ++hart) {
    image.segments.push_back(HartProgram(rng, stream, hart, uncached).emit());
    plan.starts[hart] = image.segments.back().address;
  }
  image.segments.push_back(uncached.segment());
  return plan;
}

}  // namespace vp::test
