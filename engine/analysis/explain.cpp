#include "engine/analysis/explain.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/core/counters.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// What no kernel does much better than.
constexpr double near_peak_percent = 80;

std::string percent_of(const Measurement& m, Metric metric) {
  return fmt::format("{:.0f}%", counter_of(m, metric));
}

/// The counter is not zero even for a kernel with no conflicts, so it is set against wavefronts.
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

/// Small inputs are lost in the traffic of the launch itself.
bool has_extra_traffic(const Measurement& m) {
  const auto needed = static_cast<double>(moved_bytes(m.point));
  return counter_of(m, Metric::dram_bytes) > 1.25 * needed + 0x1p20;
}

std::string bytes_text(double bytes) {
  return format_bytes(static_cast<uint64_t>(std::min(bytes, 0x1p63)));
}

std::string count_text(double count) {
  return count >= 1e9   ? format_figure(count / 1e9) + " billion"
         : count >= 1e6 ? format_figure(count / 1e6) + " million"
                        : fmt::format("{:.0f}", count);
}

const StallReason& largest_stall(const Measurement& m, std::optional<LimitedBy> kind) {
  return *std::ranges::max_element(stall_reasons(), {}, [&](const StallReason& reason) {
    return std::pair(reason.limit == kind, counter_of(m, reason.share));
  });
}

std::string bus_evidence(const Measurement& m) {
  const Phases phases = m.phases.value_or(Phases());
  return phases[Phase::transfer] > phases[Phase::compute]
             ? fmt::format("copying the input takes {}, and reducing it {}",
                           format_seconds(phases[Phase::transfer]),
                           format_seconds(phases[Phase::compute]))
             : fmt::format("it reads host memory at {} of the bus's speed",
                           percent_of(m, Metric::peak));
}

std::string unit_evidence(const Measurement& m, LimitedBy limit) {
  const HardwareUnit& unit = busiest_unit(m);
  std::string text = fmt::format("{} is at {} of its peak", unit.name, percent_of(m, unit.load));
  if (unit.limit != limit) {
    text += ", mostly with shared memory's wavefronts";
  }
  return unit.load == Metric::dram_load
             ? text
             : fmt::format("{}, while DRAM is at {}", text, percent_of(m, Metric::dram_load));
}

std::string stall_evidence(const Measurement& m, LimitedBy limit) {
  const bool is_stall = stall_share(m, limit) > 0;
  const StallReason& stall = largest_stall(m, is_stall ? limit : LimitedBy::memory_latency);
  const HardwareUnit& unit = busiest_unit(m);
  return fmt::format(
      "warps spend {} of their time waiting for {}, and the highest load is only {}, on {}",
      percent_of(m, stall.share), stall.waits_for, percent_of(m, unit.load), unit.name);
}

std::string evidence_for(const Measurement& m, const Diagnosis& diagnosis) {
  switch (diagnosis.evidence) {
    case Evidence::bus:
      return bus_evidence(m);
    case Evidence::busy_unit:
      return unit_evidence(m, diagnosis.limit);
    case Evidence::idle_gpu:
      return fmt::format("even the busiest SM has work for only {} of the {}",
                         percent_of(m, Metric::sm_active), format_metric(m, Metric::time));
    case Evidence::stalls:
      break;
  }
  return stall_evidence(m, diagnosis.limit);
}

/// "Instructions fall from 92.3 million to 41.0 million."
std::vector<std::string> largest_changes(const Measurement& before, const Measurement& after) {
  struct Figure {
    Metric metric;
    std::string (*spell)(double);
    bool matters = true;
  };
  const auto either = [&](bool (*has)(const Measurement&)) { return has(before) || has(after); };
  const auto uses_shared = [](const Measurement& m) {
    return counter_of(m, Metric::shared_load) >= 5;
  };
  std::vector<Figure> figures = {
      {Metric::bank_conflicts, count_text, either(has_conflicts)},
      {Metric::shared_wavefronts, count_text, either(uses_shared)},
      {Metric::instructions, count_text},
      {Metric::dram_bytes, bytes_text, either(has_extra_traffic)},
      {Metric::active_lanes, format_figure},
  };
  const auto change = [&](const Figure& figure) {
    return std::abs(
        std::log((counter_of(after, figure.metric) + 1) / (counter_of(before, figure.metric) + 1)));
  };
  std::erase_if(figures, [&](const Figure& figure) {
    return !figure.matters || !before.counters.contains(figure.metric) ||
           !after.counters.contains(figure.metric) || change(figure) < std::log(1.1);
  });
  std::ranges::stable_sort(figures, std::greater(), change);
  std::vector<std::string> sentences;
  for (const Figure& figure : at_most(figures, 3)) {
    const double from = counter_of(before, figure.metric);
    const double to = counter_of(after, figure.metric);
    sentences.push_back(fmt::format("{} {} from {} to {}.", info_of(figure.metric).label,
                                    to < from ? "fall" : "rise", figure.spell(from),
                                    figure.spell(to)));
  }
  return sentences;
}

struct Remedy {
  LimitedBy limit;
  std::string_view lesson;
  bool (*applies)(const Measurement&) = [](const Measurement&) { return true; };
};

constexpr auto remedies = std::to_array<Remedy>({
    {LimitedBy::launch, "last-block"},
    {LimitedBy::memory_bandwidth, "sequential-global"},
    {LimitedBy::memory_bandwidth, "sequential-shared"},
    {LimitedBy::memory_bandwidth, "vector-load"},
    {LimitedBy::memory_latency, "first-add"},
    {LimitedBy::memory_latency, "grid-stride"},
    {LimitedBy::memory_latency, "vector-load"},
    {LimitedBy::shared_memory, "histogram-lanes",
     [](const Measurement& m) { return m.point.op == Op::histogram; }},
    {LimitedBy::shared_memory, "sequential-shared", has_conflicts},
    {LimitedBy::shared_memory, "shuffle"},
    {LimitedBy::instructions, "strided-shared", has_idle_lanes},
    {LimitedBy::instructions, "grid-stride"},
    {LimitedBy::instructions, "vector-load"},
    {LimitedBy::barriers, "unroll-warp"},
    {LimitedBy::barriers, "shuffle"},
    {LimitedBy::atomics, "histogram-shared",
     [](const Measurement& m) { return m.point.op == Op::histogram; }},
    {LimitedBy::atomics, "atomic-block"},
    {LimitedBy::bus, "streamed"},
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

PointList explainable_points(const Run& run) {
  PointList points = all_points(run);
  std::erase_if(points, [](const Measurement* m) { return !limited_by(*m); });
  std::ranges::stable_sort(points, std::greater(),
                           [](const Measurement* m) { return m->point.size(); });
  return points;
}

std::string why_unexplained(const Run& run) {
  const auto lacking = std::ranges::find_if(run.points, lacks_counters);
  return lacking != run.points.end()
             ? why_no_counters(*lacking)
             : "no counters: only Warpfold's right results on a GPU can have them";
}

PointList points_of_kernel(const PointList& points, std::string_view kernel) {
  PointList found;
  std::ranges::copy_if(points, std::back_inserter(found),
                       [&](const Measurement* m) { return m->point.kernel == kernel; });
  return found;
}

std::vector<Explained> with_baselines(const PointList& points, const PointList& baselines) {
  std::map<std::pair<InputSpec, Cache>, PointList> by_input;
  for (const Measurement* m : baselines) {
    by_input[{m->point.input(), m->point.cache}].push_back(m);
  }
  std::vector<Explained> pairs;
  for (const Measurement* m : points) {
    const PointList& alike = by_input[{m->point.input(), m->point.cache}];
    const auto best = std::ranges::max_element(
        alike, {}, [&](const Measurement* other) { return other->point.block == m->point.block; });
    pairs.push_back({m, best == alike.end() ? nullptr : *best});
  }
  return pairs;
}

std::vector<std::string> explain_limit(const Measurement& m) {
  const Diagnosis diagnosis = diagnose(m).value();
  std::vector<std::string> sentences = {
      fmt::format("{} is limited by {}: {}.", printable(m.point.kernel),
                  info_of(diagnosis.limit).phrase, evidence_for(m, diagnosis))};
  if (diagnosis.limit == LimitedBy::launch || diagnosis.limit == LimitedBy::bus) {
    return sentences;  // what its warps do hardly matters
  }
  if (has_extra_traffic(m)) {
    sentences.push_back(fmt::format("It moves {} through DRAM, where {} would do.",
                                    bytes_text(counter_of(m, Metric::dram_bytes)),
                                    format_bytes(moved_bytes(m.point))));
  }
  if (has_conflicts(m)) {
    sentences.push_back(fmt::format("Bank conflicts cause {:.0f}% of its shared-memory wavefronts.",
                                    100 * conflict_share(m)));
  }
  if (has_idle_lanes(m)) {
    sentences.push_back(fmt::format("On average, {:.1f} of a warp's 32 lanes are active.",
                                    counter_of(m, Metric::active_lanes)));
  }
  if (const auto occupancy = metric_of(m, Metric::achieved_occupancy);
      occupancy && *occupancy < 50 && diagnosis.evidence == Evidence::stalls) {
    sentences.push_back(fmt::format(
        "Its achieved occupancy is {:.0f}%, so there are few warps to run while others wait.",
        *occupancy));
  }
  return sentences;
}

std::vector<std::string> explain_change(const Measurement& before, const Measurement& after) {
  const LimitedBy old_limit = limited_by(before).value();
  const auto gain = speedup(after, before);
  std::vector<std::string> sentences = {
      fmt::format("It is {} {}, which is {}limited by {}.",
                  gain ? format_value(gain->ratio, Unit::ratio) + " as fast as" : "set against",
                  printable(before.point.kernel), old_limit == limited_by(after) ? "also " : "",
                  info_of(old_limit).phrase)};
  std::ranges::copy(largest_changes(before, after), std::back_inserter(sentences));
  return sentences;
}

const KernelInfo* lesson_for(const Measurement& m) {
  const LimitedBy limit = limited_by(m).value();
  if (counter_of(m, Metric::dram_load) >= near_peak_percent && !has_extra_traffic(m)) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(remedies, [&](const Remedy& remedy) {
    return remedy.limit == limit && remedy.applies(m) && !has_learnt(m.point.kernel, remedy.lesson);
  });
  return found == remedies.end() ? nullptr : &kernel_named(found->lesson);
}

std::vector<std::string> explain(const Explained& explained) {
  std::vector<std::string> sentences = explain_limit(*explained.point);
  if (explained.baseline != nullptr) {
    std::ranges::copy(explain_change(*explained.baseline, *explained.point),
                      std::back_inserter(sentences));
  }
  if (const KernelInfo* lesson = lesson_for(*explained.point)) {
    sentences.push_back(fmt::format("The lesson {} deals with {}.", lesson->id,
                                    info_of(*limited_by(*explained.point)).phrase));
  }
  return sentences;
}

}  // namespace wf
