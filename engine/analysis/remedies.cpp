#include "engine/analysis/remedies.hpp"

#include <algorithm>

#include "engine/core/counters.hpp"

namespace wf {
namespace {

/// What no kernel does much better than.
constexpr double near_peak_percent = 80;

struct Remedy {
  LimitedBy limit;
  std::string_view lesson;
  bool (*applies)(const Measurement&) = [](const Measurement&) { return true; };
};

/// The lesson then applies only to the step that it builds on.
bool as_next_step(const Measurement& /*m*/) {
  return false;
}

bool is_uncoalesced(const Measurement& m) {
  return std::max(counter_of(m, Metric::l1_load), counter_of(m, Metric::l2_load)) >
         1.5 * counter_of(m, Metric::dram_load);
}

bool has_short_rows(const Measurement& m) {
  return m.point.extents().reduced < 32;
}

bool reads_rows_uncoalesced(const Measurement& m) {
  return m.point.extents().reduced > 32 && is_uncoalesced(m);
}

bool has_few_outputs(const Measurement& m) {
  return m.point.outputs() < 4096;
}

bool has_long_segments(const Measurement& m) {
  return counter_of(m, Metric::achieved_occupancy) < 50;
}

/// For a whole array, a lesson that builds directly on the kernel comes first. Otherwise it is the
/// first that applies and can run the case.
constexpr auto remedies = std::to_array<Remedy>({
    {LimitedBy::launch, "last-block"},
    {LimitedBy::memory_bandwidth, "sequential-global", is_uncoalesced},
    {LimitedBy::memory_bandwidth, "sequential-shared", has_extra_traffic},
    {LimitedBy::memory_bandwidth, "vector-load"},
    {LimitedBy::memory_latency, "grid-stride"},
    {LimitedBy::memory_latency, "vector-load"},
    {LimitedBy::shared_memory, "histogram-lanes"},
    {LimitedBy::shared_memory, "sequential-shared", has_conflicts},
    {LimitedBy::shared_memory, "first-add", as_next_step},
    {LimitedBy::shared_memory, "shuffle"},
    {LimitedBy::instructions, "strided-global", as_next_step},
    {LimitedBy::instructions, "strided-shared", has_idle_lanes},
    {LimitedBy::instructions, "unroll-warp", as_next_step},
    {LimitedBy::instructions, "unroll-all", as_next_step},
    {LimitedBy::instructions, "grid-stride"},
    {LimitedBy::instructions, "vector-load"},
    {LimitedBy::barriers, "unroll-warp"},
    {LimitedBy::barriers, "shuffle"},
    {LimitedBy::atomics, "histogram-shared"},
    {LimitedBy::atomics, "atomic-block"},
    {LimitedBy::bus, "streamed"},

    {LimitedBy::instructions, "row-thread", has_short_rows},
    {LimitedBy::barriers, "row-thread", has_short_rows},
    {LimitedBy::barriers, "row-warp"},
    {LimitedBy::memory_bandwidth, "row-warp", reads_rows_uncoalesced},
    {LimitedBy::memory_latency, "row-block", has_few_outputs},
    {LimitedBy::memory_latency, "column-tile"},
    {LimitedBy::memory_latency, "segment-tile", has_long_segments},
});

/// Whether the kernel is that lesson, or builds on it.
bool has_learnt(std::string_view kernel, std::string_view lesson) {
  for (const KernelInfo* info = find_kernel(kernel); info != nullptr;
       info = find_kernel(info->builds_on)) {
    if (info->id == lesson) {
      return true;
    }
  }
  return false;
}

}  // namespace

double conflict_share(const Measurement& m) {
  const double wavefronts = counter_of(m, Metric::shared_wavefronts);
  return wavefronts > 0 ? counter_of(m, Metric::bank_conflicts) / wavefronts : 0;
}

bool has_conflicts(const Measurement& m) {
  return conflict_share(m) >= 0.1 && counter_of(m, Metric::shared_load) >= 5;
}

bool has_idle_lanes(const Measurement& m) {
  return m.counters.contains(Metric::active_lanes) && counter_of(m, Metric::active_lanes) < 28;
}

bool has_extra_traffic(const Measurement& m) {
  // Small inputs are lost in the traffic of the launch itself.
  const auto needed = static_cast<double>(moved_bytes(m.point));
  return counter_of(m, Metric::dram_bytes) > 1.25 * needed + 0x1p20;
}

const KernelInfo* lesson_for(const Measurement& m) {
  const LimitedBy limit = limited_by(m).value();
  const std::string& kernel = m.point.kernel;
  if (kernel == "tuned" ||
      (load_while_active(m, Metric::dram_load) >= near_peak_percent && !has_extra_traffic(m))) {
    return nullptr;
  }
  // The lessons on shapes each suit other widths, so an earlier one can be the better.
  const bool whole = m.point.is_whole();
  const KernelInfo* info = find_kernel(kernel);
  const bool is_library = info != nullptr && info->provider != Provider::lesson;
  const std::string_view step = is_library ? "shuffle" : std::string_view(kernel);  // at least
  const KernelInfo* found = nullptr;
  for (const Remedy& remedy : remedies) {
    const KernelInfo& lesson = kernel_named(remedy.lesson);
    if (remedy.limit != limit || !supports(lesson, m.point) ||
        (whole ? has_learnt(step, lesson.id) : kernel == lesson.id)) {
      continue;
    }
    if (whole && lesson.builds_on == kernel) {
      return &lesson;
    }
    found = found == nullptr && remedy.applies(m) ? &lesson : found;
  }
  const KernelInfo& tuned = kernel_named("tuned");
  return found == nullptr && !whole && supports(tuned, m.point) ? &tuned : found;
}

}  // namespace wf
