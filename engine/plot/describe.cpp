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
#include "engine/plot/recipe.hpp"
#include "engine/plot/warnings.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Known before the first point is, so that the axis does not change while a run is measured.
std::optional<Setting> swept_setting(const std::vector<Sweep>& sweeps) {
  for (const auto& [setting, list] : {std::pair{Setting::n, &Sweep::sizes},
                                      {Setting::block, &Sweep::blocks},
                                      {Setting::offset, &Sweep::offsets},
                                      {Setting::chunk, &Sweep::chunks}}) {
    for (const Sweep& sweep : sweeps) {
      const bool default_sizes = (sweep.*list).empty() && sweep.source.empty();
      if ((sweep.*list).size() > 1 || default_sizes) {
        return setting;
      }
    }
  }
  return std::nullopt;
}

Setting likely_x(const AxisValues& axes) {
  for (const Setting setting : {Setting::n, Setting::block, Setting::offset, Setting::chunk,
                                Setting::memory, Setting::type, Setting::op, Setting::pattern}) {
    if (axes.varies(setting)) {
      return setting;
    }
  }
  return Setting::n;
}

/// The ladder counts from its first GPU step, and curves from CUB: the kernel to beat.
std::string likely_baseline(const AxisValues& axes, View view) {
  if (view != View::ladder && axes.has(Setting::kernel, "cub")) {
    return "cub";
  }
  const auto& kernels = axes.values(Setting::kernel);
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
    if (!applies(source.measurement->point, Setting::n)) {
      continue;
    }
    size_t& count = results[source.measurement->point.n];
    count += source.measurement->status == Status::ok ? 1 : 0;
    most = std::max(most, count);
  }
  std::optional<uint64_t> size;
  for (const auto& [n, count] : results) {
    size = 4 * count >= 3 * most ? n : size;
  }
  return size;
}

/// Returns how many points it removed.
size_t apply_filter(const Filter& filter, std::vector<Source>& points) {
  return std::erase_if(points,
                       [&](const Source& s) { return !passes(s.measurement->point, filter); });
}

/// Applies the filter, then fixes one setting after another at the first point's value, until the
/// chart can be read.
void narrow(ChartRequest& request, std::vector<Source>& points, std::vector<Note>& notes) {
  const auto exceeds = [&](size_t most_series) {
    std::set<Case> series;
    return std::ranges::any_of(points, [&](const Source& source) {
      series.insert(without(without(source.measurement->point, *request.x), Setting::n));
      return series.size() > most_series;
    });
  };
  // A run that has to be shown in parts gets parts that are easy to read.
  const size_t most_series = exceeds(24) ? 8 : 24;
  const auto crowded = [&] { return exceeds(most_series); };
  apply_filter(request.only, points);
  std::string fixed;
  for (const Setting setting :
       {Setting::op, Setting::type, Setting::seed, Setting::pattern, Setting::offset,
        Setting::block, Setting::chunk, Setting::cache, Setting::memory}) {
    const auto first = std::ranges::find_if(
        points, [&](const Source& s) { return applies(s.measurement->point, setting); });
    if (setting == request.x || request.only.contains(setting) || first == points.end() ||
        !crowded()) {
      continue;
    }
    const std::string value = setting_text(first->measurement->point, setting);
    if (apply_filter({{setting, {value}}}, points) > 0) {
      request.only[setting] = {value};
      append(fixed, ", ", fmt::format("{} {}", lower_case(title_of(setting)), value));
    }
  }
  if (!fixed.empty()) {
    notes.push_back({"Part of a larger run: " + fixed + " only."});
  }
}

void choose(ChartRequest& request, const AxisValues& axes, std::vector<Source>& points,
            std::vector<Note>& notes) {
  if (request.view != View::curves) {
    request.x = Setting::n;
  } else if (request.axis.empty() && (!request.x || axes.values(*request.x).empty())) {
    request.x = likely_x(axes);
  }
  if (axes.has_native()) {
    narrow(request, points, notes);
  }
  if (!axes.has_imported()) {
    fit_runs(max_curves, request, points, notes);
  }
  if (!request.size || !std::ranges::binary_search(axes.sizes(), *request.size)) {
    request.size = likely_size(points);
  }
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

/// "Sum of f32 in device memory, H100 80GB HBM3".
std::string title_for(const ChartData& data) {
  const AxisValues& axes = data.axes;
  if (!axes.has_native()) {
    return imported_title(data);
  }
  const auto& memories = axes.values(Setting::memory);
  std::string title = capitalised(listed(axes.values(Setting::op))) + " of ";
  if (axes.sizes().size() == 1) {
    title += format_count(axes.sizes().front()) + " ";
  }
  title += listed(axes.values(Setting::type));
  if (!axes.varies(Setting::memory)) {
    title += fmt::format(" in {} memory", memories.back());
  }
  const bool on_cpu = memories.back() == id_of(Memory::host);
  append(title, ", ", listed(distinct(data.runs, [&](const Run& run) {
           return on_cpu ? run.platform.cpu : hardware_name(run);
         })));
  return axes.has_imported() ? title + ", beside imported benchmarks" : title;
}

/// The settings that all points share and that the title leaves out.
std::string conditions(const ChartData& data) {
  const AxisValues& axes = data.axes;
  const auto only = [&](Setting setting) {
    return axes.values(setting).size() == 1 ? axes.values(setting).front() : std::string();
  };
  std::string text;
  const auto add = [&](Setting setting, std::string_view usual, std::string_view before,
                       std::string_view after) {
    if (const std::string value = only(setting); !value.empty() && value != usual) {
      append(text, " · ", fmt::format("{}{}{}", before, value, after));
    }
  };
  add(Setting::pattern, "", "input: ", "");
  add(Setting::cache, "", "", " cache");
  add(Setting::block, "256", "blocks of ", "");
  add(Setting::offset, "0", "offset ", "");
  add(Setting::accumulate, "native", "", " accumulator");
  add(Setting::chunk, "", "chunks of ", "B");
  append(text, " · ", imported_conditions(data));
  return text;
}

void tell_origin(Chart& chart) {
  chart.origin =
      listed(distinct(chart.runs, [](const Run& run) { return capitalised(id_of(run.origin)); }));
  const auto origins = distinct(chart.runs, [](const Run& run) {
    return describe_origin(run) + (run.complete ? "" : ", incomplete");
  });
  const auto versions =
      distinct(chart.runs, [](const Run& run) { return describe_versions(run.platform); });
  chart.footer = join(origins, "; ", std::identity());
  append(chart.footer, " · ", join(versions, "; ", std::identity()));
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
  if (!axes.has_native() && axes.has_imported() && view > View::ladder) {
    return view == View::memory ? "The files of other tools have no phases to show."
                                : "The files of other tools have no errors to show.";
  }
  return axes.values(Setting::kernel).empty() ? "Nothing is measured yet."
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

ChartRequest default_request(const Run& run) {
  if (!imported_points(run).empty()) {
    // With nothing to put along x but the benchmarks and their GPUs, bars say more than dots.
    const std::string axis = x_axis_of(run);
    const bool bars = axis.empty() || (axis == "Device" && run.x_axis.empty());
    return {.view = bars ? View::ladder : View::curves, .axis = run.x_axis};
  }
  const Preset* preset = find_preset(run.preset);
  if (preset == nullptr) {
    return {.x = swept_setting(run.sweeps)};
  }
  return {.view = preset->view, .metric = preset->metric, .x = preset->x};
}

bool shows_one_size(const ChartRequest& request) {
  return request.view == View::ladder || request.view == View::memory ||
         (request.view == View::curves && request.x != Setting::n);
}

Described describe_chart(std::vector<RunPtr> runs, ChartRequest request) {
  std::vector<Source> points = points_of(runs);
  Described described{.chart = {.runs = std::move(runs)}, .axes = AxisValues(points)};
  Chart& chart = described.chart;
  const bool has_points = !points.empty();
  const ChartRequest asked = request;
  attach_ratios(request, chart, points);
  if (described.axes.has_imported()) {
    described.metrics = fit_imported(request, described.axes, points, chart.notes);
  }
  choose(request, described.axes, points, chart.notes);
  if (shows_one_size(request)) {
    std::erase_if(points, [&](const Source& s) {
      return applies(s.measurement->point, Setting::n) && s.measurement->point.n != request.size;
    });
  }
  if (has_points) {
    tell_origin(chart);
  }

  ChartData data(chart.runs, std::move(request), std::move(points));
  chart.run_labels = data.run_labels;
  if (!described.axes.has(Setting::kernel, data.request.baseline)) {
    const View view = data.request.view;
    data.request.baseline =
        likely_baseline(view == View::ladder ? data.axes : described.axes, view);
  }
  if (data.points.empty()) {
    chart.blank = why_blank(described.axes, data.request.view);
  } else {
    constexpr std::array views = {describe_curves, describe_ladder, describe_memory,
                                  describe_accuracy};
    views[static_cast<size_t>(data.request.view)](data, chart);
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
