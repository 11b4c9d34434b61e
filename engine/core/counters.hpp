// What a point's hardware counters say of it. docs/why-slow.md explains the rule.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/core/limited_by.hpp"
#include "engine/core/metrics.hpp"

namespace wf {

/// A part of the GPU that can be the bottleneck.
struct HardwareUnit {
  Metric load;
  std::string_view name;
  LimitedBy limit;
  double saturated_percent;  // of its peak, while the GPU is active
};

struct StallReason {
  Metric share;
  std::string_view name;       // Nsight Compute's
  std::string_view waits_for;  // follows "waiting for"
  LimitedBy limit;
};

std::span<const HardwareUnit> hardware_units();
std::span<const StallReason> stall_reasons();

/// The counter's value; 0 if it was not read.
double counter_of(const Measurement& m, Metric metric);
/// Without the time around the kernels, unless that is most of the call.
double load_while_active(const Measurement& m, Metric load);
const HardwareUnit& busiest_unit(const Measurement& m);
/// The percentage of the warps' cycles that went to the stalls of that kind.
double stall_share(const Measurement& m, LimitedBy limit);

/// The step of the rule that decided.
enum class Evidence { bus, busy_unit, idle_gpu, stalls };

struct Diagnosis {
  LimitedBy limit;
  Evidence evidence;
  const HardwareUnit* unit = nullptr;  // the busy one
};

/// Empty unless the result is right and the point has the counters that the rule needs.
std::optional<Diagnosis> diagnose(const Measurement& m);
std::optional<LimitedBy> limited_by(const Measurement& m);
/// Its id, or nothing.
std::string_view limit_word(const Measurement& m);

/// What CUPTI and Nsight Compute call it when the driver keeps the counters from this user.
inline constexpr std::string_view no_counter_rights = "permission denied (ERR_NVGPUCTRPERM)";

void note_no_counters(Measurement& m, std::string_view reason);
/// Whether it is a right result on a GPU, and yet has none.
bool lacks_counters(const Measurement& m);
/// "no counters: ", then the reason in its note with what the user can do, or else `otherwise`.
std::string why_no_counters(const Measurement& m,
                            std::string_view otherwise = "they were not asked for");

}  // namespace wf
