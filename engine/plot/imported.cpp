// What a chart of other tools' points has along x, and which of them it shows.
#include "engine/plot/imported.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

PointList imported_among(const std::vector<Source>& points) {
  PointList list;
  for (const Source& source : points) {
    if (source.measurement->imported) {
      list.push_back(source.measurement);
    }
  }
  return list;
}

/// Tools call their sizes by different names, which `n` brings onto one axis.
bool sizes_have_several_names(const PointList& points) {
  std::set<std::string> names;
  for (const Measurement* m : points) {
    if (m->point.n > 0) {
      names.insert(size_axis_name(m->point.imported->coordinates));
    }
  }
  return names.size() > 1;
}

void choose_x(ChartRequest& request, const AxisValues& axes, const std::vector<Source>& points) {
  const bool any_x = info_of(request.view).any_x;
  const bool usable = any_x && request.x && !axes.values(*request.x).empty();
  if (usable && (axes.has_native() || request.x->imported || request.x == kernel_axis())) {
    return;
  }
  const PointList list = imported_among(points);
  request.x = !any_x || axes.has_native() || sizes_have_several_names(list)
                  ? size_axis()
                  : likely_x_axis(list).value_or(kernel_axis());
}

void keep_those_with_x(const Axis& x, const AxisValues& axes, std::vector<Source>& points,
                       std::vector<Note>& notes) {
  const bool takes_native = !x.imported || axes.of(x).numeric;
  std::set<std::string> left_out;
  std::erase_if(points, [&](const Source& source) {
    const Case& point = source.measurement->point;
    const bool has_x = point.imported ? x.applies(point) : takes_native;
    if (!has_x) {
      left_out.insert(point.kernel);
    }
    return !has_x;
  });
  if (!left_out.empty()) {
    notes.push_back({fmt::format(
        "Not shown: points of {} with no {}; choose another x axis to see them.",
        counted(left_out.size(), "benchmark"), x.imported ? x.label : lower_case(x.label))});
  }
  if (x.imported && takes_native && axes.has_native()) {
    notes.push_back({"Warpfold's points are placed by their number of elements."});
  }
}

size_t count_curves(const PointList& points, const ChartRequest& request) {
  std::set<Case> keys;
  for (const Measurement* m : points) {
    const Case key = curve_key(m->point, request);
    keys.insert(request.x->imported ? key : without_size(key));
  }
  return keys.size();
}

/// Where axes change together, no two points differ in one alone, and there are no curves to draw.
bool is_scattered(PointList points, const ChartRequest& request) {
  std::erase_if(points, [](const Measurement* m) { return m->status != Status::ok; });
  const size_t curves = count_curves(points, request);
  return request.x->imported && curves > 8 && 2 * points.size() < 3 * curves;
}

/// The value with the most results, and of several such the first.
std::string fullest_value(const PointList& points, const AxisValues::Entry& entry) {
  std::map<std::string, size_t> results;
  for (const Measurement* m : points) {
    results[entry.axis.text(m->point)] +=
        m->status == Status::ok && entry.axis.applies(m->point) ? 1 : 0;
  }
  return *std::ranges::max_element(entry.values, {}, [&](const auto& v) { return results[v]; });
}

/// Fixes one axis after another, those with the fewest values first, until the chart can be read.
void narrow_imported(ChartRequest& request, std::vector<Source>& points, std::vector<Note>& notes) {
  const size_t most = request.view == View::ladder ? 24 : 8;
  std::string fixed;
  for (PointList list = imported_among(points); count_curves(list, request) > most;
       list = imported_among(points)) {
    const AxisValues axes(list);
    const std::string size =
        request.x->imported ? "" : size_axis_name(list[0]->point.imported->coordinates);
    const AxisValues::Entry* fewest = nullptr;
    for (const AxisValues::Entry& entry : axes.imported()) {
      const bool free =
          entry.axis != request.x && entry.axis.id != size && !request.only.contains(entry.axis);
      if (free && entry.varies &&
          (fewest == nullptr || entry.values.size() < fewest->values.size())) {
        fewest = &entry;
      }
    }
    if (fewest == nullptr || request.only.size() > max_axes) {
      break;
    }
    const std::string value = fullest_value(list, *fewest);
    request.only[fewest->axis] = {value};
    apply_filter(request.only, points);
    append(fixed, ", ", fewest->axis.id + "=" + short_value(value));
  }
  if (!fixed.empty()) {
    notes.push_back({"Part of a larger file: " + fixed + " only."});
  }
}

std::vector<Metric> metrics_of(const std::vector<Source>& points) {
  std::vector<Metric> metrics = every<Metric>();
  std::erase_if(metrics, [&](Metric metric) {
    return std::ranges::none_of(
               points,
               [&](const Source& source) {
                 const Measurement& m = *source.measurement;
                 if (metric == Metric::speedup && m.imported) {
                   return m.point.kernel != points.front().measurement->point.kernel;
                 }
                 return !m.imported || read_metric(source, metric, Clock::device).has_value();
               }) &&
           metric != Metric::time && metric != Metric::ratio;
  });
  return metrics;
}

}  // namespace

std::vector<Metric> fit_imported(ChartRequest& request, const AxisValues& axes,
                                 std::vector<Source>& points, std::vector<Note>& notes) {
  if (!info_of(request.view).needs.empty()) {
    std::erase_if(points,
                  [](const Source& s) { return static_cast<bool>(s.measurement->imported); });
    return every<Metric>();
  }
  apply_filter(request.only, points);
  choose_x(request, axes, points);
  if (info_of(request.view).any_x) {
    keep_those_with_x(*request.x, axes, points, notes);
  }
  request.scattered = false;
  request.scattered = is_scattered(imported_among(points), request);
  if (request.scattered) {
    notes.push_back({"The points differ in other axes too, so no lines join them."});
  } else {
    narrow_imported(request, points, notes);
  }
  if (!axes.has_two_clocks()) {
    request.clock = Clock::device;
  }
  std::vector<Metric> metrics = metrics_of(points);
  if (std::ranges::count(metrics, request.metric) == 0) {
    request.metric = Metric::time;
  }
  return metrics;
}

Case curve_key(const Case& point, const ChartRequest& request) {
  const Case key = x_axis_for(point, request).without(point);
  return request.scattered && key.imported
             ? imported_case(key.kernel, {.device = key.imported->device})
             : key;
}

}  // namespace wf
