// Makes the request's open choices, and writes what stands around every view.
#include "engine/plot/describe.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/plot/imported.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Known before the first point is, so that the axis does not change while a run is measured.
std::optional<Axis> swept_axis(const std::vector<Sweep>& sweeps) {
  for (const Axis& axis : built_in_axes()) {
    for (const Sweep& sweep : sweeps) {
      const size_t values = axis.field.get_list(sweep).size();
      const bool default_sizes =
          values == 0 && !axis.optional && sweep.source.empty() && sweep.shapes.empty();
      if (!axis.unit.empty() && (values > 1 || default_sizes)) {
        return axis;
      }
    }
  }
  return std::nullopt;
}

/// A quantity that varies, or else a kind of input.
Axis likely_x(const AxisValues& axes) {
  std::vector<Axis> candidates;
  std::ranges::copy_if(built_in_axes(), std::back_inserter(candidates),
                       [](const Axis& axis) { return !axis.unit.empty(); });
  candidates.insert(candidates.end(), {axis_named("segments"), axis_named("shape"), memory_axis(),
                                       type_axis(), op_axis(), pattern_axis()});
  const auto found =
      std::ranges::find_if(candidates, [&](const Axis& a) { return axes.varies(a); });
  return found == candidates.end() ? size_axis() : *found;
}

/// The ladder counts from its first GPU step, and curves from CUB: the kernel to beat.
std::string likely_baseline(const AxisValues& axes, View view) {
  if (view != View::ladder && axes.has(kernel_axis(), "cub")) {
    return "cub";
  }
  const auto& kernels = axes.values(kernel_axis());
  const auto on_gpu = std::ranges::find_if(kernels, [](const std::string& id) {
    const KernelInfo* info = find_kernel(id);
    return info != nullptr && info->on_gpu();
  });
  if (on_gpu != kernels.end()) {
    return *on_gpu;
  }
  return kernels.empty() ? "" : kernels.front();
}

/// The largest size at which most of the kernels have a result.
std::optional<uint64_t> likely_size(const std::vector<Source>& points) {
  std::map<uint64_t, size_t> results;
  size_t most = 0;
  for (const Source& source : points) {
    if (!size_axis().applies(source.measurement->point)) {
      continue;
    }
    size_t& count = results[source.measurement->point.size()];
    count += source.measurement->status == Status::ok ? 1 : 0;
    most = std::max(most, count);
  }
  std::optional<uint64_t> size;
  for (const auto& [n, count] : results) {
    size = 4 * count >= 3 * most ? n : size;
  }
  return size;
}

/// Whole arrays pass any filter on a shape, and have no place along a width. So a request that
/// names one of those gets the shapes alone. Otherwise a crowded chart gets the whole arrays alone,
/// and then this returns true.
bool part_shapes_from_whole(const ChartRequest& request, bool crowded,
                            std::vector<Source>& points) {
  const auto is_shaped = [](const Source& s) { return !s.measurement->point.is_whole(); };
  const auto is_whole = [&](const Source& s) { return !s.measurement->imported && !is_shaped(s); };
  if (std::ranges::none_of(points, is_shaped) || std::ranges::none_of(points, is_whole)) {
    return false;
  }
  const auto names_shape = [](const auto& entry) { return entry.first.of_shapes; };
  if (request.x->of_shapes || std::ranges::any_of(request.only, names_shape)) {
    std::erase_if(points, is_whole);
    return false;
  }
  return crowded && std::erase_if(points, is_shaped) > 0;
}

/// Applies the filter, then fixes one axis after another at the first point's value, until the
/// chart can be read.
void narrow(ChartRequest& request, std::vector<Source>& points, std::vector<Note>& notes) {
  const auto exceeds = [&](size_t most_series) {
    std::set<Case> series;
    return std::ranges::any_of(points, [&](const Source& source) {
      series.insert(without_size(request.x->without(source.measurement->point)));
      return series.size() > most_series;
    });
  };
  // A run that has to be shown in parts gets parts that are easy to read.
  const bool in_parts = exceeds(24);
  apply_filter(request.only, points);
  bool crowded = in_parts && exceeds(8);
  std::string fixed = part_shapes_from_whole(request, crowded, points) ? "whole arrays" : "";
  crowded = crowded && exceeds(8);
  // The memory kind comes last, since it changes a curve the most.
  std::vector<Axis> axes(built_in_axes().begin(), built_in_axes().end());
  std::ranges::stable_partition(axes, [](const Axis& axis) { return axis != memory_axis(); });
  for (const Axis& axis : axes) {
    if (!crowded || axis == kernel_axis() || axis == size_axis() || axis == request.x ||
        request.only.contains(axis)) {
      continue;
    }
    const auto first = std::ranges::find_if(
        points, [&](const Source& s) { return axis.applies(s.measurement->point); });
    if (first == points.end()) {
      continue;
    }
    const std::string value = axis.text(first->measurement->point);
    if (apply_filter({{axis, {value}}}, points) > 0) {
      request.only[axis] = {value};
      crowded = exceeds(8);
      append(fixed, ", ", fmt::format("{} {}", lower_case(axis.label), value));
    }
  }
  if (!fixed.empty()) {
    notes.push_back({"Part of a larger run: " + fixed + " only."});
  }
}

void choose(ChartRequest& request, const AxisValues& axes, std::vector<Source>& points,
            std::vector<Note>& notes) {
  if (!info_of(request.view).any_x) {
    request.x = info_of(request.view).all_sizes ? width_axis() : size_axis();
  } else if (!request.x || axes.values(*request.x).empty()) {
    request.x = likely_x(axes);
  }
  if (info_of(request.view).all_cases) {
    apply_filter(request.only, points);
  } else if (axes.has_native()) {
    narrow(request, points, notes);
  }
  if (!axes.has_imported() && !info_of(request.view).all_cases) {
    fit_runs(max_curves, request, points, notes);
  }
  if (!request.size || !std::ranges::binary_search(axes.sizes(), *request.size)) {
    request.size = likely_size(points);
  }
}

/// Turns the hidden kernels into a filter. False if that leaves none.
bool apply_hidden(ChartRequest& request, const AxisValues& axes) {
  const auto filtered = request.only.find(kernel_axis());
  std::vector<std::string> kernels = filtered == request.only.end() || filtered->second.empty()
                                         ? axes.values(kernel_axis())
                                         : filtered->second;
  if (std::erase_if(kernels, [&](const std::string& id) { return request.hidden.contains(id); }) ==
      0) {
    return true;
  }
  request.only[kernel_axis()] = kernels;
  return !kernels.empty();
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    append(text, i + 1 == items.size() ? " and " : ", ", items[i]);
  }
  return text;
}

template <class Text>
std::vector<std::string> distinct(std::span<const RunPtr> runs, Text text_of) {
  std::vector<std::string> texts;
  for (const RunPtr& run : runs) {
    std::string text = text_of(*run);
    if (!text.empty() && std::ranges::find(texts, text) == texts.end()) {
      texts.push_back(std::move(text));
    }
  }
  constexpr size_t most = 4;  // a class's files would fill the chart
  if (const size_t count = texts.size(); count > most) {
    texts.resize(most - 2);
    texts.push_back(fmt::format("{} others", count - texts.size()));
  }
  return texts;
}

/// "each row of ", if that holds for all points.
std::string parts_reduced(const std::vector<Source>& points) {
  const auto parts = [](const Source& source) -> std::string_view {
    const Case& point = source.measurement->point;
    if (point.shape.size() == 2) {
      return point.axis == 0 ? "each column of " : "each row of ";
    }
    return point.segments.empty() ? "" : "each segment of ";
  };
  const std::string_view first = parts(points.front());
  const bool alike =
      std::ranges::all_of(points, [&](const Source& s) { return parts(s) == first; });
  return std::string(alike ? first : "");
}

/// "Sum of f32 in device memory, H100 80GB HBM3".
std::string title_for(const ChartData& data) {
  const AxisValues& axes = data.axes;
  if (!axes.has_native()) {
    return imported_title(data);
  }
  const auto& memories = axes.values(memory_axis());
  const auto& ops = axes.values(op_axis());
  std::string title = ops.size() > 4 ? fmt::format("{} operations on ", ops.size())
                                     : capitalised(listed(ops)) + " of ";
  title += parts_reduced(data.points);
  if (axes.sizes().size() == 1) {
    title += format_count(axes.sizes().front()) + " ";
  }
  title += listed(axes.values(type_axis()));
  const bool on_cpu = data.on_cpu_only();
  if (!axes.varies(memory_axis())) {
    title += fmt::format(" in {} memory", on_cpu || memories.front() != id_of(Memory::host)
                                              ? memories.front()
                                              : memories.back());
  }
  append(title, ", ", listed(distinct(data.runs, [&](const Run& run) {
           return on_cpu ? run.platform.cpu : hardware_name(run);
         })));
  return axes.has_imported() ? title + ", beside imported benchmarks" : title;
}

/// The values that all points share and that the title leaves out.
std::string conditions(const ChartData& data) {
  std::string text = join(built_in_axes(), " · ", [&](const Axis& axis) {
    const std::vector<std::string>& values = data.axes.values(axis);
    const bool told = values.size() == 1 && !(axis.of_shapes && data.axes.has_whole()) &&
                      (axis.subtitle_if_default || values[0] != default_text(axis));
    return told ? fmt::format(fmt::runtime(axis.subtitle), values[0]) : "";
  });
  append(text, " · ", imported_conditions(data));
  return text;
}

/// The first few of what the readers of imported files had to say.
void tell_remarks(Chart& chart) {
  constexpr size_t most = 2;
  std::set<std::string> told;
  for (const RunPtr& run : chart.runs) {
    for (const std::string& remark : run->remarks) {
      if (told.size() < most && told.insert(remark).second) {
        chart.notes.push_back({remark});
      }
    }
  }
}

std::string why_blank(const AxisValues& axes, View view) {
  if (!axes.has_native() && axes.has_imported() && !info_of(view).needs.empty()) {
    return fmt::format("Imported files have no {} to show.", info_of(view).needs);
  }
  return axes.values(kernel_axis()).empty() ? "Nothing is measured yet."
                                            : "No point matches the filter.";
}

}  // namespace

std::vector<Source> points_of(const std::vector<RunPtr>& runs) {
  std::vector<Source> points;
  for (const RunPtr& run : runs) {
    for (const Measurement& m : run->points) {
      points.push_back({run.get(), &m});
    }
  }
  return points;
}

AxisValues axis_values(std::span<const Source> points) {
  PointList list(points.size());
  std::ranges::transform(points, list.begin(), &Source::measurement);
  return AxisValues(list);
}

void tell_origin(Chart& chart) {
  chart.origin =
      listed(distinct(chart.runs, [](const Run& run) { return capitalised(id_of(run.origin)); }));
  const auto origins = distinct(chart.runs, [](const Run& run) {
    return describe_origin(run) + (run.complete ? "" : ", incomplete");
  });
  const auto versions = distinct(chart.runs, [](const Run& run) { return describe_versions(run); });
  chart.footer = join(origins, "; ", std::identity());
  append(chart.footer, " · ", join(versions, "; ", std::identity()));
}

ChartRequest default_request(const Run& run) {
  if (!imported_points(run).empty()) {
    // With nothing to put along x but the benchmarks and their GPUs, bars say more than dots.
    const std::optional<Axis> x = x_axis_of(run);
    const bool bars = !x || (x == device_axis() && run.x_axis.empty());
    return {.view = bars ? View::ladder : View::curves,
            .x = x && x->id == run.x_axis ? x : std::nullopt};
  }
  if (std::ranges::any_of(run.points, [](const Measurement& m) { return m.round != 0; })) {
    return {.view = View::tuning};
  }
  const Preset* preset = find_preset(run.preset);
  if (preset == nullptr) {
    return {.x = swept_axis(run.sweeps)};
  }
  return {.view = parse_id<View>(preset->view),
          .metric = parse_id<Metric>(preset->metric),
          .x = axis_named(preset->x)};
}

bool shows_one_size(const ChartRequest& request) {
  const ViewInfo& view = info_of(request.view);
  return (!view.has_plots && !view.all_sizes) ||
         (view.any_x && request.x != size_axis() && !request.x->imported);
}

Described describe_chart(std::vector<RunPtr> runs, ChartRequest request) {
  std::vector<Source> points = points_of(runs);
  Described described{.chart = {.runs = std::move(runs)}, .axes = axis_values(points)};
  Chart& chart = described.chart;
  const bool has_points = !points.empty();
  const bool all_hidden = !apply_hidden(request, described.axes);
  const ChartRequest asked = request;
  attach_ratios(request, chart, points);
  if (described.axes.has_imported()) {
    described.metrics = fit_imported(request, described.axes, points, chart.notes);
  }
  if (std::ranges::all_of(points,
                          [](const Source& s) { return s.measurement->counters.empty(); })) {
    std::erase_if(described.metrics, [&](Metric metric) {
      return is_counter(info_of(metric)) && metric != request.metric;
    });
  }
  choose(request, described.axes, points, chart.notes);
  if (shows_one_size(request)) {
    std::erase_if(points, [&](const Source& s) {
      return size_axis().applies(s.measurement->point) &&
             s.measurement->point.size() != request.size;
    });
  }
  if (has_points) {
    tell_origin(chart);
  }

  ChartData data(chart.runs, std::move(request), std::move(points));
  chart.run_labels = data.run_labels;
  if (!described.axes.has(kernel_axis(), data.request.baseline)) {
    const View view = data.request.view;
    data.request.baseline =
        likely_baseline(view == View::ladder ? data.axes : described.axes, view);
  }
  if (all_hidden) {
    chart.blank = "Tick a kernel to see its results.";
  } else if (data.points.empty()) {
    chart.blank = why_blank(described.axes, data.request.view);
  } else {
    info_of(data.request.view).describe(data, chart);
    if (data.request.metric == Metric::ratio) {
      tell_ratios(data.points, data.request, chart);
    }
    tell_remarks(chart);
    mark_warnings(chart);
    chart.title = title_for(data);
    append(chart.subtitle, " · ", conditions(data));
    chart.subtitle = capitalised(chart.subtitle);
    chart.method = method_of(data);
    chart.options = plot_options(asked, data, described.axes);
  }
  if (!data.request.title.empty()) {
    append(chart.title, " · ", chart.subtitle);
    chart.subtitle = std::exchange(chart.title, data.request.title);
  }
  described.request = std::move(data.request);
  return described;
}

}  // namespace wf
