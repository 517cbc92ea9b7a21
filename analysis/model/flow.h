#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/input_error.h"

namespace vp::cone {

/// Some bytes of a model file.
struct Span {
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

/// Takes time linear in the offset: for messages only.
Origin origin_of(const std::shared_ptr<const SourceFile>& file, Span span);

/// A test of features, which holds if all the terms of any one alternative do, or if it has no alternatives.
struct Condition {
  struct Term {
    std::uint32_t feature = 0;
    bool on = true;
  };
  std::vector<std::vector<Term>> alternatives;

  bool holds(const std::vector<bool>& features) const;
  /// As written in FDL.
  std::string text(const std::vector<std::string>& features) const;
};

/// A µDD as it was written: a step for each statement, with features undecided and no node split.
struct Flow {
  enum class Kind : std::uint8_t {
    kPass,
    kAction,
    kIncrement,
    /// Takes any arm whose condition holds, unless the path has decided the property already.
    kSwitch,
    /// Takes the first arm whose condition holds.
    kIf,
    kDone,
  };
  struct Step {
    Kind kind = Kind::kPass;
    /// False for a step that no statement stands for. To follow the written flow, go on at its `next`.
    bool written = true;
    std::int32_t amount = 1;
    /// The counter of an increment; else the action or property, as an index into `names`.
    std::uint32_t subject = 0;
    std::uint32_t next = 0;
    std::uint32_t first_arm = 0;
    std::uint32_t arm_count = 0;
    Span where{};
  };
  struct Arm {
    /// An index into `names`.
    std::uint32_t value = 0;
    std::uint32_t target = 0;
    Condition condition{};
    Span where{};
  };
  struct Label {
    std::uint32_t name = 0;
    std::uint32_t step = 0;
    Span where{};
  };

  std::shared_ptr<const SourceFile> file;
  std::vector<std::string> names;
  /// The written ones are in the order of the text.
  std::vector<Step> steps;
  std::vector<Arm> arms;
  std::uint32_t entry = 0;
  /// Every step, each before all that can follow it.
  std::vector<std::uint32_t> order;

  // What only messages need.
  std::vector<Label> labels;
  std::vector<std::uint32_t> declared_actions;
  std::vector<Span> feature_spans;
  std::vector<Span> group_spans;
  /// Names given with -D that no `ifdef` asks for.
  std::vector<std::string> unused_defines;

  std::span<const Arm> arms_of(const Step& step) const { return {arms.data() + step.first_arm, step.arm_count}; }
  std::vector<std::uint32_t> successors(const Step& step) const;
  Origin origin(Span span) const { return origin_of(file, span); }

  /// Fills `order`. Throws InputError if the flow has a loop.
  void sort_steps();
};

}  // namespace vp::cone
