#include "platform/sim/registry.h"

#include <algorithm>
#include <iterator>

namespace vp {

void Registry::add_keys(std::vector<Key> more) {
  for (Key& key : more) {
    const std::string group = key.name.substr(0, key.name.find('.')) + '.';
    const auto last =
        std::find_if(keys.rbegin(), keys.rend(), [&group](const Key& one) { return one.name.starts_with(group); });
    keys.insert(last == keys.rend() ? keys.end() : last.base(), std::move(key));
  }
}

void Registry::add_figures(std::vector<FigureSpec> more) { std::ranges::move(more, std::back_inserter(figures)); }

const Key* Registry::find_key(std::string_view name) const {
  const auto found = std::ranges::find(keys, name, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

const Workload* Registry::find_workload(std::string_view name) const {
  const auto found = std::ranges::find(workloads, name, &Workload::name);
  return found == workloads.end() ? nullptr : &*found;
}

std::vector<std::string> Registry::run_files() const {
  std::vector<std::string> files = {kConsoleFile};
  for (const InstrumentSpec& instrument : instruments) std::ranges::copy(instrument.files, std::back_inserter(files));
  return files;
}

Topology topology_of(const RunConfig& config) {
  return topology_of(config.soc, [&config](Topology& topology) {
    for (const InstrumentSpec& instrument : registry().instruments) {
      if (instrument.declare) instrument.declare(config, topology);
    }
  });
}

}  // namespace vp
