#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace vp::cone {

/// One sample's increments, in the order of a model's counters. No value: not measured in this sample, which is not 0.
using Sample = std::span<const std::optional<std::uint64_t>>;
using SampleSink = std::function<void(Sample)>;

}  // namespace vp::cone
