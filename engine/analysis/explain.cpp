#include "engine/analysis/explain.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/analysis/remedies.hpp"
#include "engine/core/counters.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string percent_of(const Measurement& m, Metric metric) {
  return fmt::format("{:.0f}%", counter_of(m, metric));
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

std::string unit_evidence(const Measurement& m, const HardwareUnit& unit, LimitedBy limit) {
  std::string text = fmt::format("{} is at {} of its peak", unit.name, percent_of(m, unit.load));
  if (const double active = load_while_active(m, unit.load);
      active > counter_of(m, unit.load) + 10) {
    text += fmt::format(" ({:.0f}% during the kernels)", active);
  }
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
      "warps spend {} of their time waiting for {}, and the highest load is {}, on {}",
      percent_of(m, stall.share), stall.waits_for, percent_of(m, unit.load), unit.name);
}

std::string evidence_for(const Measurement& m, const Diagnosis& diagnosis) {
  switch (diagnosis.evidence) {
    case Evidence::bus:
      return bus_evidence(m);
    case Evidence::busy_unit:
      return unit_evidence(m, *diagnosis.unit, diagnosis.limit);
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
        "Its achieved occupancy is {:.0f}%{}, so there are few warps to run while others wait.",
        *occupancy,
        m.usage && m.usage->grid != 0 ? " with " + counted(m.usage->grid, "block") : ""));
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
