#include "tests/platform/twin/address_space.h"

#include <array>
#include <cstring>

namespace vp::test {
namespace {

constexpr Address kGigapageBytes = 1 << 30;
constexpr unsigned kEntries = 512;
constexpr Address kDataPage = kCode + kMegapageBytes;

constexpr std::uint64_t kValid = 1;
constexpr std::uint64_t kReadable = 2;
constexpr std::uint64_t kExecutable = 8;
constexpr std::uint64_t kUserPage = 16;
constexpr std::uint64_t kGlobal = 32;
constexpr std::uint64_t kSound = 0xCF;
enum Table : unsigned { kRoot, kOfData, kMiddle, kOfSupervisorCode, kOfUserCode, kOfRiskyCode, kTables };
static_assert(kDataTable == kRootTable + kOfData * kPageBytes);

// The entries of the root and of the middle table. The user's follows the supervisor's.
enum RootEntry : unsigned { kOwnDram = 2, kRiskyDram = 4, kLowMiddle = 8, kHighMiddle = kEntries - 1 };
enum MiddleEntry : unsigned { kSmallCode = 0, kLargeCode = 2, kRiskyCode = 4, kSmallData, kLargeData, kNoPage = 14 };

std::uint64_t entry_for(Address target, std::uint64_t flags) { return target >> 2 | flags; }
std::uint64_t pointer_to(Table table) { return entry_for(kRootTable + table * kPageBytes, kValid); }

std::uint64_t sound_flags(Rng& rng, bool user) {
  return kSound | (user ? kUserPage : 0) | (rng.one_in(4) ? kGlobal : 0);
}

std::uint64_t risky_flags(Rng& rng) {
  const std::uint64_t flags = sound_flags(rng, !rng.one_in(5));
  if (rng.one_in(16)) return rng.below(1 << 10);
  return rng.one_in(5) ? flags ^ 1U << rng.below(8) : flags;
}

std::uint64_t risky_superpage(Rng& rng, Address target) {
  std::uint64_t flags = risky_flags(rng);
  if ((flags & (kReadable | kExecutable)) == 0) flags |= kExecutable;  // A pointer would lead the walker anywhere.
  return entry_for(rng.one_in(12) ? target + kPageBytes : target, flags);
}

Address middle_view(Rng& rng, unsigned entry, Address target) {
  return rng.pick({kLowMiddle * kGigapageBytes, -kGigapageBytes}) + entry * kMegapageBytes - target;
}

Address risky_gigapage_view(Rng& rng) { return rng.between(kRiskyDram, kLowMiddle - 1) * kGigapageBytes - kCode; }

Address unmapped_view(Rng& rng) {
  return rng.pick({middle_view(rng, kNoPage, kCode), 100 * kGigapageBytes, Address{1} << rng.between(38, 63)});
}

}  // namespace

Image::Segment random_page_tables(Rng& rng) {
  std::array<std::array<std::uint64_t, kEntries>, kTables> tables{};
  auto& root = tables[kRoot];
  auto& middle = tables[kMiddle];
  for (unsigned index = 0; index < kOwnDram; ++index) {
    root[index] = entry_for(index * kGigapageBytes, sound_flags(rng, !rng.one_in(4)));
  }
  for (unsigned index = kRiskyDram; index < kLowMiddle; ++index) root[index] = risky_superpage(rng, kCode);
  root[kLowMiddle] = pointer_to(kMiddle);
  root[kHighMiddle] = pointer_to(kMiddle) | (rng.one_in(2) ? kGlobal : 0);

  for (const unsigned user : {0, 1}) {
    const Table small = user != 0 ? kOfUserCode : kOfSupervisorCode;
    root[kOwnDram + user] = entry_for(kCode, sound_flags(rng, user != 0));
    middle[kSmallCode + user] = pointer_to(small);
    middle[kLargeCode + user] = entry_for(kCode, sound_flags(rng, user != 0));
    for (unsigned page = 0; page < kEntries; ++page) {
      tables[small][page] = entry_for(kCode + page * kPageBytes, sound_flags(rng, user != 0));
    }
  }
  middle[kRiskyCode] = pointer_to(kOfRiskyCode);
  middle[kSmallData] = pointer_to(kOfData);
  for (unsigned index = kLargeData; index < kNoPage; ++index) middle[index] = risky_superpage(rng, kDataPage);
  for (unsigned page = 0; page < kEntries; ++page) {
    tables[kOfRiskyCode][page] = entry_for(kCode + page * kPageBytes, risky_flags(rng) ^ rng.below(2) * kUserPage);
    const Address target = rng.one_in(16) ? kUncachedData : kData + rng.below(kDataBytes / kPageBytes) * kPageBytes;
    tables[kOfData][page] = entry_for(target, risky_flags(rng));
  }

  Image::Segment segment{kRootTable, sizeof tables, std::vector<std::uint8_t>(sizeof tables)};
  std::memcpy(segment.bytes.data(), tables.data(), sizeof tables);
  return segment;
}

Address gigapage_view(bool user) { return user ? kGigapageBytes : 0; }

Address sound_code_view(Rng& rng, bool user) {
  if (rng.one_in(4)) return gigapage_view(user);
  return middle_view(rng, rng.pick({kSmallCode, kSmallCode, kLargeCode}) + (user ? 1 : 0), kCode);
}

Address risky_code_view(Rng& rng) {
  if (rng.one_in(8)) return unmapped_view(rng);
  return rng.one_in(4) ? risky_gigapage_view(rng) : middle_view(rng, kRiskyCode, kCode);
}

Address risky_data_view(Rng& rng) {
  if (rng.one_in(24)) return unmapped_view(rng);
  if (rng.one_in(6)) return risky_gigapage_view(rng);
  return middle_view(rng, rng.one_in(4) ? rng.between(kLargeData, kNoPage - 1) : kSmallData, kDataPage);
}

}  // namespace vp::test
