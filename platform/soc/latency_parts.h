#pragma once

namespace vp {

/// Where a read's cycles go, from its request to its last beat. Each cycle is in exactly one part.
template <typename Number>
struct LatencyParts {
  /// Until the coherence unit accepts the request.
  Number ccu_wait{};
  /// The snoop round, the crossbar in both directions, and the beats.
  Number path{};
  /// Between the LLC's request and response, less the next.
  Number llc{};
  /// The read's own refill, and the eviction that made room for it.
  Number dram{};

  Number total() const { return ccu_wait + path + llc + dram; }
  bool operator==(const LatencyParts&) const = default;
  LatencyParts operator+(const LatencyParts& other) const {
    return {ccu_wait + other.ccu_wait, path + other.path, llc + other.llc, dram + other.dram};
  }
  LatencyParts operator-(const LatencyParts& other) const {
    return {ccu_wait - other.ccu_wait, path - other.path, llc - other.llc, dram - other.dram};
  }
  /// All 0 if `divisor` is.
  LatencyParts<double> per(double divisor) const {
    const auto share = [divisor](Number part) { return divisor != 0 ? static_cast<double>(part) / divisor : 0; };
    return {share(ccu_wait), share(path), share(llc), share(dram)};
  }
};

}  // namespace vp
