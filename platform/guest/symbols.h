#pragma once

// The symbols by which the host and firmware/ find each other. One that only a single feature knows stays with that.

namespace vp::symbols {

// Of any program.

inline constexpr const char* kToHost = "tohost";                  ///< A store to it ends the run.
inline constexpr const char* kFromHost = "fromhost";              ///< Where the host answers other stores to that.
inline constexpr const char* kMeasure = "vp_measure";             ///< A store to it begins or ends the measured region.
inline constexpr const char* kInputs = "vp_inputs";               ///< Room for its arguments and files.
inline constexpr const char* kQueueAddress = "vp_queue_address";  ///< Where it finds the firmware's kQueue.
inline constexpr const char* kStacks = "__stacks";
inline constexpr const char* kStackTop = "__stack_top";
inline constexpr const char* kStackLimit = "__stack_limit";

// Of a program that repeats. Its arguments count among its variables.

inline constexpr const char* kVariables = "__vp_variables";
inline constexpr const char* kVariablesEnd = "__vp_variables_end";
inline constexpr const char* kFirstValues = "__vp_first_values";

// Prefixes of what macros declare.

inline constexpr const char* kParameter = "vp_param_";
inline constexpr const char* kMetric = "vp_metric_";
inline constexpr const char* kComponent = "vp_component_";
inline constexpr const char* kLoadable = "vp_loadable_";

// Of firmware. Each is there only if that part of the kit is linked.

inline constexpr const char* kPeStart = "vp_pe_start";              ///< The start-up code.
inline constexpr const char* kRuntime = "vp_run";                   ///< The loop that calls components.
inline constexpr const char* kIdle = "vp_idle";                     ///< Where that waits.
inline constexpr const char* kOwnedCounters = "vp_owned_counters";  ///< Its address is the mask of VP_OWN_COUNTERS.
inline constexpr const char* kQueue = "vp_queue";                   ///< Through which cores install components.
inline constexpr const char* kLogRing = "vp_log_ring";
inline constexpr const char* kHaltedCores = "vp_halted_cores";    ///< The firmware can halt cores.
inline constexpr const char* kHaltChannels = "vp_halt_channels";  ///< Its address is the mask of those that it has.
inline constexpr const char* kPollLog = "vp_regulator_log";
inline constexpr const char* kReadingLog = "vp_profile_log";
inline constexpr const char* kMilestones = "vp_profile_milestones";

}  // namespace vp::symbols
