#include "tests/platform/instruments/wave/waves.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "common/scratch_folder.h"
#include "common/text.h"
#include "tests/support/tool.h"

namespace vp::test {
namespace {

constexpr std::uint64_t kPicosecondsPerCycle = 1000;

Waves::Value value_of(std::string_view bits) {
  if (bits.front() == 'z') return std::nullopt;
  return std::stoull(std::string(bits.substr(bits.size() - std::min<std::size_t>(bits.size(), 64))), nullptr, 2);
}

}  // namespace

Waves::Waves(const std::filesystem::path& file, const std::function<bool(const std::string&)>& wanted) {
  const ScratchFolder folder;
  if (!tool_succeeds({"fst2vcd", file}, {}, folder.path() / "vcd")) throw std::runtime_error("fst2vcd failed");
  std::ifstream vcd(folder.path() / "vcd");
  std::string line;
  std::vector<std::string> scopes;
  while (std::getline(vcd, line) && !line.starts_with("$enddefinitions")) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words[0] == "$scope") scopes.push_back(scopes.empty() ? "" : fmt::format("{}{}.", scopes.back(), words[2]));
    if (words[0] == "$upscope") scopes.pop_back();
    if (words[0] != "$var") continue;
    const std::string name = scopes.back() + std::string(words[4]);
    ranges_[name] = words[5] != "$end" ? words[5] : "";
    if (!wanted || wanted(name)) changes_[codes_[name] = words[3]];
  }
  std::uint64_t time = 0;
  while (std::getline(vcd, line)) {
    if (line.starts_with('#')) {
      time = std::stoull(line.substr(1));
      to_ = time / kPicosecondsPerCycle;
      from_ = std::min(from_, to_);
    } else if (!line.starts_with('$')) {
      const std::size_t gap = line.find(' ');
      const bool is_vector = gap != std::string::npos;
      const auto signal = changes_.find(line.substr(is_vector ? gap + 1 : 1));
      if (signal != changes_.end())
        signal->second[time] = value_of(is_vector ? line.substr(1, gap - 1) : line.substr(0, 1));
    }
  }
}

Waves::Value Waves::at(const std::string& name, Cycle cycle, unsigned picoseconds) const {
  const auto code = codes_.find(name);
  if (code == codes_.end()) throw std::runtime_error("there is no signal " + name);
  const auto& changes = changes_.at(code->second);
  const auto after = changes.upper_bound(cycle * kPicosecondsPerCycle + picoseconds);
  if (after == changes.begin()) throw std::runtime_error(fmt::format("{} has no value in cycle {}", name, cycle));
  return std::prev(after)->second;
}

std::vector<Cycle> Waves::cycles_with(const std::vector<std::string>& names) const {
  std::vector<Cycle> cycles;
  for (Cycle cycle = from_; cycle < to_; ++cycle) {
    if (std::ranges::all_of(names, [&](const std::string& name) { return at(name, cycle) == 1U; }))
      cycles.push_back(cycle);
  }
  return cycles;
}

std::vector<Waves::Value> Waves::values(const std::string& name, const std::vector<Cycle>& cycles) const {
  std::vector<Value> found;
  found.reserve(cycles.size());
  for (const Cycle cycle : cycles) found.push_back(at(name, cycle));
  return found;
}

}  // namespace vp::test
