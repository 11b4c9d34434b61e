// What a chart of other tools' points has along x, and which of them it shows.
#include "engine/plot/imported.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include "engine/plot/wording.hpp"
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

/// Tools call their sizes by different names, which the setting `n` brings onto one axis.
bool sizes_have_several_names(const PointList& points) {
  std::set<std::string> names;
  for (const Measurement* m : points) {
    if (m->point.n > 0) {
      names.insert(size_axis(coordinates_of(m->point)));
    }
  }
  return names.size() > 1;
}

void choose_x(ChartRequest& request, const AxisValues& axes, const std::vector<Source>& points) {
  const bool curves = request.view == View::curves;
  if (!curves || find_axis(axes.axes(), request.axis) == nullptr) {
    request.axis.clear();
  }
  if (curves && request.axis.empty() && request.x != Setting::kernel && !axes.has_native()) {
    const PointList list = imported_among(points);
    const bool by_size = sizes_have_several_names(list);
    request.axis = by_size ? "" : likely_axis(list, axes_of(list));
    request.x = by_size ? Setting::n : Setting::kernel;
  }
  if (!request.axis.empty() || !curves || !request.x || axes.values(*request.x).empty()) {
    request.x = Setting::n;
  }
}

void keep_those_with_x(const ChartRequest& request, const AxisValues& axes,
                       std::vector<Source>& points, std::vector<Note>& notes) {
  const NamedAxis* axis = find_axis(axes.axes(), request.axis);
  std::set<std::string> left_out;
  std::erase_if(points, [&](const Source& source) {
    const Measurement& m = *source.measurement;
    bool has_x = axis == nullptr || axis->numeric;
    if (m.imported) {
      has_x = axis != nullptr ? value_on(m, axis->name).has_value() : applies(m.point, *request.x);
    }
    if (!has_x) {
      left_out.insert(m.point.kernel);
    }
    return !has_x;
  });
  if (!left_out.empty()) {
    const std::string x = axis != nullptr ? axis->name : lower_case(title_of(*request.x));
    notes.push_back({fmt::format("Not shown: points of {} with no {}; another x axis brings them.",
                                 counted(left_out.size(), "benchmark"), x)});
  }
  if (axis != nullptr && axis->numeric && axes.has_native()) {
    notes.push_back({"Warpfold's own points stand at their number of elements."});
  }
}

size_t count_curves(const PointList& points, const ChartRequest& request) {
  std::set<Case> keys;
  for (const Measurement* m : points) {
    keys.insert(request.axis.empty() ? without(curve_key(m->point, request), Setting::n)
                                     : curve_key(m->point, request));
  }
  return keys.size();
}

/// Where axes change together, no two points differ in one alone, and there are no curves to draw.
bool is_scattered(PointList points, const ChartRequest& request) {
  std::erase_if(points, [](const Measurement* m) { return m->status != Status::ok; });
  const size_t curves = count_curves(points, request);
  return !request.axis.empty() && curves > 8 && 2 * points.size() < 3 * curves;
}

/// The value with the most results, and of several such the first.
std::string fullest_value(const PointList& points, const NamedAxis& axis) {
  std::map<std::string, size_t> results;
  for (const Measurement* m : points) {
    if (const auto value = value_on(*m, axis.name); value && m->status == Status::ok) {
      ++results[*value];
    }
  }
  return *std::ranges::max_element(axis.values, {}, [&](const auto& v) { return results[v]; });
}

/// Fixes one axis after another, those with the fewest values first, until the chart can be read.
void narrow_imported(ChartRequest& request, std::vector<Source>& points, std::vector<Note>& notes) {
  const size_t most = request.view == View::ladder ? 24 : 8;
  std::string fixed;
  for (PointList list = imported_among(points); count_curves(list, request) > most;
       list = imported_among(points)) {
    std::vector<NamedAxis> axes = axes_of(list);
    const std::string size = request.axis.empty() ? size_axis(coordinates_of(*list[0])) : "";
    std::erase_if(axes, [&](const NamedAxis& axis) {
      return axis.values.size() < 2 || axis.name == request.axis || axis.name == size ||
             request.only_axes.contains(axis.name);
    });
    if (axes.empty() || request.only_axes.size() > 64) {
      break;
    }
    const NamedAxis& axis =
        *std::ranges::min_element(axes, {}, [](const NamedAxis& a) { return a.values.size(); });
    const std::string value = fullest_value(list, axis);
    request.only_axes[axis.name] = {value};
    std::erase_if(points,
                  [&](const Source& s) { return !passes(*s.measurement, request.only_axes); });
    append(fixed, ", ", axis.name + "=" + short_value(value));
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
                 return !m.imported || read_metric(m, metric, Clock::device, nullptr).has_value();
               }) &&
           metric != Metric::time && metric != Metric::ratio;
  });
  return metrics;
}

}  // namespace

std::vector<Metric> fit_imported(ChartRequest& request, const AxisValues& axes,
                                 std::vector<Source>& points, std::vector<Note>& notes) {
  if (request.view == View::memory || request.view == View::accuracy) {
    request.axis.clear();
    std::erase_if(points,
                  [](const Source& s) { return static_cast<bool>(s.measurement->imported); });
    return every<Metric>();
  }
  std::erase_if(points, [&](const Source& s) {
    return !passes(s.measurement->point, request.only) ||
           !passes(*s.measurement, request.only_axes);
  });
  choose_x(request, axes, points);
  if (request.view == View::curves) {
    keep_those_with_x(request, axes, points, notes);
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
  if (request.axis.empty() || !is_imported(point)) {
    return without(point, *request.x);
  }
  std::vector<Coordinate> others = coordinates_of(point);
  std::erase_if(others,
                [&](const Coordinate& c) { return request.scattered || c.axis == request.axis; });
  return imported_case(point.kernel, others, request.axis == "Device" ? 0 : device_of(point));
}

Axis imported_x_axis(ChartData& data) {
  ChartRequest& request = data.request;
  const NamedAxis* axis = find_axis(data.axes.axes(), request.axis);
  if (axis != nullptr && !axis->numeric) {
    request.log_x.reset();
    return {request.axis, Scale::category, Unit::plain, axis->values};
  }
  Axis x{request.axis};
  Range values;
  size_t binary = 0;
  for (const Source& source : data.points) {
    const double value = place_on(x, *source.measurement);
    values.include(value);
    binary +=
        value >= 1 && value < 0x1p63 && std::has_single_bit(static_cast<uint64_t>(value)) ? 1 : 0;
  }
  if (!request.log_x) {
    request.log_x = values.low > 0 && values.high >= 8 * values.low;
  }
  x.scale = *request.log_x ? Scale::log : Scale::linear;
  if (values.low >= 1 && 3 * binary > data.points.size()) {
    x.unit = values.high > 0x1p13 ? Unit::count : Unit::threads;
  }
  return x;
}

double place_on(const Axis& axis, const Measurement& m) {
  const auto value = value_on(m, axis.title);
  if (!value) {
    return static_cast<double>(m.point.n);
  }
  if (axis.scale == Scale::category) {
    return static_cast<double>(std::ranges::find(axis.categories, *value) -
                               axis.categories.begin());
  }
  return number_in(*value).value_or(0);
}

}  // namespace wf
