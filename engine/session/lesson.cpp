#include "engine/session/lesson.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/axis_values.hpp"
#include "engine/core/counters.hpp"
#include "engine/core/shape.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/plot/wording.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr uint64_t counted_block = 256;
constexpr const char* usual_kernel = "sequential-shared";

/// The costs that the lessons speak of, the most telling first.
std::vector<std::pair<std::string_view, uint64_t>> main_costs(const Trace& trace) {
  const Counts counts = total_counts(trace);
  return {{"Bank conflicts", counts.bank_conflicts},
          {"Divergent branches", counts.divergent_branches},
          {"Barriers", counts.barriers},
          {"Global sectors", counts.global_load_sectors + counts.global_store_sectors},
          {"Instructions", counts.instructions},
          {"Global atomics", counts.global_atomics},
          {"Shared wavefronts", counts.shared_load_wavefronts + counts.shared_store_wavefronts},
          {"Global load requests", counts.global_load_requests},
          {"Shuffles", counts.shuffles},
          {"Shared atomics", counts.shared_atomics},
          {"Launches", trace.launches.size()}};
}

void drop_zeros(std::vector<CountChange>& changes) {
  std::erase_if(changes, [](const CountChange& change) {
    return change.after == 0 && change.before.value_or(0) == 0;
  });
}

/// What a kernel's speed is set against: its base, the step before it, or else CUB.
std::string baseline_of(const KernelInfo& kernel) {
  if (!kernel.builds_on.empty()) {
    return std::string(kernel.builds_on);
  }
  if (kernel.step > 0 || kernel.id == "cub") {
    return kernel.step > 1 ? std::string(neighbour_of(kernel.id, -1)->id) : "";
  }
  return "cub";
}

/// The same input and settings, but for those that only one of the two kernels has.
bool comparable(const Case& point, Case baseline) {
  if (point.memory == Memory::host || baseline.memory == Memory::host) {
    baseline.memory = point.memory;
    baseline.cache = point.cache;
  }
  return point.input() == baseline.input() && point.cache == baseline.cache &&
         (point.block == baseline.block || point.block == 0 || baseline.block == 0);
}

uint64_t size_of_point(const Measurement* m) {
  return m->point.n;
}

std::optional<Speedup> gain_over(const std::vector<const Measurement*>& baselines,
                                 const Measurement& m) {
  const auto same_size =
      std::ranges::equal_range(baselines, m.point.n, std::greater(), size_of_point);
  const auto found = std::ranges::find_if(
      same_size, [&](const Measurement* baseline) { return comparable(m.point, baseline->point); });
  return found == same_size.end() ? std::nullopt : speedup(m, **found);
}

/// The largest first, and on one input the fastest block or chunk size first.
std::vector<const Measurement*> right_points(const Run& run, std::string_view kernel) {
  std::vector<const Measurement*> points;
  for (const Measurement& m : run.points) {
    if (m.point.kernel == kernel && m.status == Status::ok) {
      points.push_back(&m);
    }
  }
  std::ranges::stable_sort(points, std::greater(), size_of_point);
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::find_if(first, points.end(), [&](const Measurement* m) {
      return m->point.input() != (*first)->point.input() || m->point.cache != (*first)->point.cache;
    });
    std::ranges::stable_sort(first, end, {}, [](const Measurement* m) {
      const auto& timing = m->timing(m->best_clock());
      return timing ? timing->median_s() : HUGE_VAL;
    });
    first = end;
  }
  return points;
}

std::string where_measured(const KernelInfo& kernel) {
  for (const Preset& preset : presets()) {
    for (const Sweep& sweep : preset.sweeps) {
      if (std::ranges::count(sweep.kernels, kernel.id) > 0) {
        return fmt::format("The experiment “{}” measures it.", preset.title);
      }
    }
  }
  return {};
}

/// "Sum of 64Mi f32, block 128": with whatever tells the point from its kernel's others.
std::string name_among(const Case& point, const std::vector<const Measurement*>& others) {
  std::string name =
      fmt::format("{} of {}", capitalised(id_of(point.op)), describe_elements(point));
  for (const Axis& axis : built_in_axes()) {
    if (std::ranges::any_of(others, [&](const Measurement* other) {
          return !axis.defines_task && axis.rank(other->point) != axis.rank(point);
        })) {
      append(name, ", ", axis_phrase(axis, point));
    }
  }
  return name;
}

}  // namespace

std::string kernel_in_view(const SelectionState& selection) {
  return selection.kernel().empty() ? usual_kernel : selection.kernel();
}

std::string first_lesson(const Run& run) {
  if (!run.user_kernels.empty()) {
    return run.user_kernels.back().id;
  }
  const KernelInfo* first = nullptr;
  for (const Sweep& sweep : run.sweeps) {
    for (const std::string& id : sweep.kernels) {
      if (id == usual_kernel) {
        return id;
      }
      const KernelInfo* kernel = find_kernel(id);
      if (kernel != nullptr && (first == nullptr || (!first->on_gpu() && kernel->on_gpu()))) {
        first = kernel;
      }
    }
  }
  return std::string(first != nullptr ? first->id : usual_kernel);
}

std::string brief_name(std::string_view kernel) {
  const KernelInfo& info = kernel_named(kernel);
  return info.step > 0 ? fmt::format("step {}", info.step) : std::string(info.title);
}

std::optional<std::string_view> lesson_text(std::string_view kernel) {
  return find_resource(fmt::format("resources/lessons/{}.md", kernel));
}

const KernelInfo* neighbour_of(std::string_view kernel, int direction) {
  const KernelInfo* found = find_kernel(kernel);
  const auto place =
      static_cast<size_t>(found == nullptr ? 0 : found - catalogue().data() + direction);
  return place < catalogue().size() ? &catalogue()[place] : nullptr;
}

TraceRequest counted_case(const KernelInfo& kernel) {
  TraceRequest request = fitted_to(kernel, {.block = counted_block});
  const LaunchConfig& config = kernel.config;
  request.n =
      counted_block * config.loads * (config.vector_loads ? 16 / size_of(*request.type) : 1);
  if (kernel.family == Family::shapes) {
    request.n = 16 * counted_block;
    request.width = 128;
    return request;
  }
  // How blocks come to one result shows only with several of them.
  if (config.finish != Finish::relaunch && config.finish != Finish::relaunch_in_input) {
    request.n *= 4;
  }
  return request;
}

std::vector<CountChange> count_changes(const Trace& trace, const Trace* base) {
  const Counts after = total_counts(trace);
  const Counts before = base != nullptr ? total_counts(*base) : Counts{};
  std::vector<CountChange> changes;
  const auto add = [&](std::string_view label, uint64_t old_count, uint64_t new_count) {
    changes.push_back(
        {label, base != nullptr ? std::optional(old_count) : std::nullopt, new_count});
  };
  add("Launches", base != nullptr ? base->launches.size() : 0, trace.launches.size());
  for (const CountField& field : count_fields()) {
    add(field.label, before.*field.member, after.*field.member);
  }
  drop_zeros(changes);
  return changes;
}

std::vector<CountChange> telling_changes(const Trace& trace, const Trace* base, size_t most) {
  const auto after = main_costs(trace);
  const auto before = main_costs(base != nullptr ? *base : trace);
  std::vector<CountChange> changes;
  changes.reserve(after.size());
  for (size_t i = 0; i < after.size(); ++i) {
    changes.push_back({after[i].first,
                       base != nullptr ? std::optional(before[i].second) : std::nullopt,
                       after[i].second});
  }
  drop_zeros(changes);
  std::ranges::stable_sort(changes, std::greater(), [](const CountChange& change) {
    const auto old_count = static_cast<double>(change.before.value_or(change.after));
    return std::abs(std::log((static_cast<double>(change.after) + 1) / (old_count + 1)));
  });
  changes.resize(std::min(changes.size(), most));
  return changes;
}

std::string baseline_in(const Run& run, const KernelInfo& kernel) {
  std::string baseline = baseline_of(kernel);
  while (!baseline.empty() && right_points(run, baseline).empty()) {
    baseline = baseline_of(kernel_named(baseline));
  }
  return baseline;
}

RunFacts run_facts(const Run& run, const KernelInfo& kernel, const Measurement* picked) {
  const std::vector<const Measurement*> all = right_points(run, kernel.id);
  const std::vector<const Measurement*> candidates = picked != nullptr ? std::vector{picked} : all;
  if (candidates.empty()) {
    return {.headline = "No result in the run on screen", .basis = where_measured(kernel)};
  }
  const std::string baseline = baseline_in(run, kernel);
  const std::vector<const Measurement*> baselines = right_points(run, baseline);
  const auto compared = std::ranges::find_if(
      candidates, [&](const Measurement* m) { return gain_over(baselines, *m).has_value(); });
  const Measurement& m = compared != candidates.end() ? **compared : *candidates.front();
  const std::optional<Speedup> gain = gain_over(baselines, m);
  const Clock clock = gain ? gain->clock : m.best_clock();

  RunFacts facts;
  if (gain) {
    facts.headline = fmt::format("{} as fast as {}", format_value(gain->ratio, Unit::ratio),
                                 brief_name(baseline));
  } else if (m.status == Status::ok && m.timing(clock)) {
    facts.headline = format_figure(bandwidth_gb_s(m.point, m.timing(clock)->median_s())) + " GB/s";
  } else {
    facts.headline = fmt::format("No speed: this point is {}", id_of(m.status));
    append(facts.headline, ", ", m.note);
  }
  if (const auto limit = limited_by(m)) {
    facts.headline += fmt::format(", limited by {}", info_of(*limit).phrase);
  }
  facts.basis =
      fmt::format("{}, {} time. {}", name_among(m.point, all), id_of(clock), describe_origin(run));
  if (m.usage) {
    facts.usage =
        fmt::format("{}, {} shared", describe(*m.usage), format_bytes(m.usage->shared_bytes));
  }
  return facts;
}

}  // namespace wf
