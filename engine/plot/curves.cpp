// The views that are made of curves: any metric over any axis, and accuracy.
#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/plot/imported.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

using Series = std::vector<Source>;

/// The points that differ in x alone, kernels in the order of the catalogue.
std::vector<Series> series_of(const ChartData& data) {
  const bool by_kernel = data.request.x == kernel_axis();
  std::map<std::tuple<uint64_t, Case, size_t>, Series> groups;
  for (const Source& source : data.points) {
    const Case& point = source.measurement->point;
    Case key = curve_key(point, data.request);
    // With kernels along x, block sizes that vary must still make curves of their own, and CPU
    // kernels join the others unless memory kinds vary.
    for (const Axis& axis : by_kernel ? built_in_axes() : std::span<const Axis>()) {
      if (!axis.defines_task && !axis.derived) {
        axis.field.set(key, axis.field.get(data.axes.varies(axis) ? point : Case()));
      }
    }
    const uint64_t rank = kernel_rank(key.kernel);
    groups[{rank, std::move(key), data.place_of(source.run)}].push_back(source);
  }
  std::vector<Series> series;
  series.reserve(groups.size());
  for (auto& [key, group] : groups) {
    series.push_back(std::move(group));
  }
  return series;
}

bool is_power_of_two(double value) {
  return value >= 1 && value < 0x1p63 && std::has_single_bit(static_cast<uint64_t>(value));
}

PlotAxis x_axis(ChartData& data) {
  ChartRequest& request = data.request;
  const Axis& x = *request.x;
  if (x.imported ? !data.axes.of(x).numeric : !x.is_count()) {
    request.log_x.reset();
    return {x.label, Scale::category, Unit::plain, data.axes.values(x)};
  }
  Range values;
  size_t binary = 0;
  size_t decimal = 0;
  for (const Source& source : data.points) {
    const Case& point = source.measurement->point;
    const double value = x_axis_for(point, request).number(point).value_or(0);
    if (value > 0 || x.imported) {
      values.include(value);
      binary += size_t{is_power_of_two(value)};
      decimal += size_t{std::fmod(value, 10) == 0};
    }
  }
  PlotAxis axis{x.unit.empty() ? x.label : fmt::format("{} ({})", x.label, x.unit)};
  // Nothing is known of another tool's axis but its values.
  if (x.imported) {
    request.log_x = request.log_x.value_or(values.low > 0 && values.high >= 8 * values.low);
    if (values.low >= 1 && 3 * binary > data.points.size()) {
      axis.unit = values.high > 0x1p13 ? Unit::count : Unit::threads;
    }
  } else {
    request.log_x = request.log_x.value_or(x.logarithmic && !values.empty() &&
                                           (values.span() == 0 || values.high >= 4 * values.low));
    const Unit binary_unit = x.unit == "threads" ? Unit::threads : Unit::count;
    axis.unit = decimal > binary ? Unit::decimal_count : binary_unit;
  }
  axis.scale = *request.log_x ? Scale::log : Scale::linear;
  return axis;
}

std::vector<Guide> cache_guides(const ChartData& data) {
  std::vector<Guide> guides;
  if (data.request.x != size_axis() || !info_of(data.request.metric).timed ||
      data.axes.has_imported() || data.axes.varies(type_axis()) || data.on_cpu_only()) {
    return guides;
  }
  const auto element = static_cast<double>(size_of(data.points[0].measurement->point.type));
  for (const RunPtr& run : data.runs) {
    const uint64_t bytes = run->gpu ? run->gpu->l2_bytes : 0;
    const double elements = static_cast<double>(bytes) / element;
    if (bytes > 0 && std::ranges::find(guides, elements, &Guide::value) == guides.end()) {
      guides.push_back({elements, "L2 " + format_bytes(bytes)});
    }
  }
  return guides;
}

bool wants_log_y(const Plot& plot, const ChartRequest& request) {
  Range values;
  for (const Curve& curve : plot.curves) {
    for (const Dot& dot : curve.dots) {
      if (dot.drawn() && dot.y > 0) {
        values.include(dot.y);
      }
    }
  }
  switch (info_of(request.metric).log_scale) {
    case LogScale::never:
      return false;
    case LogScale::always:
      return !values.empty();
    case LogScale::if_wide:
      return values.high > 10 * values.low;
    default:
      if (request.x->imported) {
        return values.high > (request.metric == Metric::time ? 5 : 20) * values.low;
      }
      return (request.x == size_axis() && plot.x.scale == Scale::log) ||
             values.high > 100 * values.low;
  }
}

/// Takes out of the lines what the axes cannot show, and says so.
void report_off_scale(Plot& plot, Metric metric, std::vector<Note>& notes) {
  size_t zeros = 0;
  size_t others = 0;
  for (Curve& curve : plot.curves) {
    for (Dot& dot : curve.dots) {
      if (dot.drawn() && !(plot.x.can_show(dot.x) && plot.y.can_show(dot.y))) {
        dot.kind = DotKind::off_scale;
        ++(dot.x == 0 || dot.y == 0 ? zeros : others);
      }
    }
  }
  if (zeros > 0) {
    notes.push_back(
        {metric == Metric::error
             ? fmt::format("Marks on the bottom edge: {} with zero error.", counted(zeros, "point"))
             : fmt::format("Not drawn: {} at zero, which a log axis cannot show.",
                           counted(zeros, "point"))});
  }
  if (others > 0) {
    notes.push_back({fmt::format("Not drawn: {} with no finite value.", counted(others, "point"))});
  }
}

/// Many runs of one kernel, as from a class. The subtitle then names the kernel, not each curve.
bool goes_by_run(const ChartData& data) {
  return data.runs.size() > 3 && !data.axes.varies(kernel_axis());
}

/// Turns each series into a curve that rests on one clock throughout.
class Plotter {
 public:
  explicit Plotter(ChartData& data)
      : data_(data),
        request_(data.request),
        baselines_(data.runs, request_.metric == Metric::speedup ? request_.baseline : "") {}

  Plot plot(std::vector<Note>& notes) {
    plot_ = {.x = x_axis(data_), .y = metric_axis(request_.metric)};
    const std::vector<Series> series = series_of(data_);
    for (const Series& points : at_most(series, max_curves)) {
      add_curve(points);
    }
    for (size_t i = 0; i < plot_.curves.size(); ++i) {
      plot_.curves[i].name += curve_clocks_[i] ? clocks_.mark(*curve_clocks_[i]) : "";
    }
    plot_.curves.front().kernel_markers = request_.x == kernel_axis() && series.size() == 1;
    if (!request_.log_y) {
      request_.log_y = wants_log_y(plot_, request_);
    }
    plot_.y.scale = *request_.log_y ? Scale::log : Scale::linear;
    plot_.y_guides = metric_guides(data_);
    plot_.whiskers = request_.metric == Metric::ratio;
    plot_.x_guides = plot_.whiskers ? std::vector<Guide>() : cache_guides(data_);
    absences_.write(notes);
    report_off_scale(plot_, request_.metric, notes);
    if (any_cached_) {
      notes.push_back(
          {"Hollow markers: the input was already in L2, so they can exceed the peak."});
    }
    if (series.size() > max_curves) {
      notes.push_back({fmt::format("Showing {} of {} curves; use the filter to see the others.",
                                   max_curves, series.size())});
    }
    return std::move(plot_);
  }

  const ClocksUsed& clocks() const { return clocks_; }

 private:
  double x_of(const Measurement& m) const {
    const Axis& x = x_axis_for(m.point, request_);
    if (plot_.x.scale != Scale::category) {
      return x.number(m.point).value_or(0);
    }
    const auto& names = plot_.x.categories;
    return static_cast<double>(std::ranges::find(names, x.text(m.point)) - names.begin());
  }

  /// Another tool's benchmarks have no colours of their own, so they take them in turn.
  void dress_imported(const Source& first, Curve& curve) {
    const std::vector<std::string>& kernels = data_.axes.values(kernel_axis());
    const std::string variant = data_.variant(first, {});
    const bool alone = kernels.size() == 1;
    curve.name = alone && !variant.empty() ? "" : data_.name_of(curve.kernel);
    append(curve.name, " · ", variant);
    const auto place =
        static_cast<size_t>(std::ranges::find(kernels, curve.kernel) - kernels.begin());
    curve.style = alone ? distinct_style(plot_.curves.size())
                        : variant_style(distinct_style(place), variants_[curve.kernel] - 1);
  }

  Curve start_curve(const Source& first) {
    const Case& point = first.measurement->point;
    const bool by_kernel = request_.x == kernel_axis();
    const Axis& x = x_axis_for(point, request_);
    const std::string variant = data_.variant(first, {kernel_axis(), x});
    Curve curve{.kernel = by_kernel ? "" : point.kernel};
    curve.name = by_kernel ? "" : kernel_name(point.kernel);
    append(curve.name, " · ", variant);
    curve.name = curve.name.empty() ? "default settings" : curve.name;
    curve.style = by_kernel ? neutral_style(plot_.curves.size())
                            : variant_style(kernel_style(curve.kernel), variants_[curve.kernel]++);
    // Shades of one kernel's colour would not tell many runs apart.
    if (goes_by_run(data_)) {
      curve.name = variant;
      curve.style = distinct_style(plot_.curves.size());
    }
    if (first.measurement->imported && !by_kernel) {
      dress_imported(first, curve);
    }
    if (plot_.x.scale == Scale::category || (request_.scattered && first.measurement->imported)) {
      curve.kind = CurveKind::dots;
    } else if (!x.applies(point)) {
      curve.kind = CurveKind::level;
    }
    return curve;
  }

  void add_curve(const Series& points) {
    Curve curve = start_curve(points.front());
    std::vector<std::optional<Reading>> readings;
    std::optional<Clock> clock;
    // Kernels along x share a curve, so they all go by call time if one of them must.
    const bool shared_clock =
        request_.x == kernel_axis() && std::ranges::any_of(points, [](const Source& s) {
          return s.measurement->call_time && !s.measurement->device_time;
        });
    for (const Source& source : points) {
      const auto& reading = readings.emplace_back(
          read_metric(source, request_.metric, shared_clock ? Clock::call : request_.clock,
                      baselines_.of(source)));
      if (reading && clock != Clock::device) {
        clock = reading->clock;
      }
    }
    for (size_t i = 0; i < points.size(); ++i) {
      // A ratio has one clock in itself, whatever its neighbours have.
      const bool fits = readings[i] && (readings[i]->clock == clock || points[i].pair);
      curve.dots.push_back(dot_for(points[i], fits ? &*readings[i] : nullptr, curve));
    }
    std::ranges::stable_sort(curve.dots, {}, &Dot::x);
    if (!info_of(request_.metric).timed) {
      clock.reset();
    }
    if (clock) {
      clocks_.add(*clock);
    }
    curve_clocks_.push_back(clock);
    plot_.curves.push_back(std::move(curve));
  }

  Dot dot_for(const Source& source, const Reading* reading, const Curve& curve) {
    const Measurement& m = *source.measurement;
    const double x = curve.kind == CurveKind::level ? 1 : x_of(m);
    if (reading == nullptr) {
      absences_.add(curve.kernel.empty() ? kernel_name(m.point.kernel) : curve.name, m,
                    request_.metric);
      return {
          .x = x, .kind = is_fault(m.status) ? DotKind::wrong : DotKind::missing, .source = source};
    }
    if (source.pair != nullptr) {
      const bool sure =
          source.pair->verdict == Verdict::faster || source.pair->verdict == Verdict::slower;
      return {x, reading->value, reading->low, reading->high, DotKind::plain, source, !sure};
    }
    any_cached_ = any_cached_ || m.cached;
    return {x,
            reading->value,
            reading->low,
            reading->high,
            m.cached ? DotKind::cached : DotKind::plain,
            source};
  }

  ChartData& data_;
  ChartRequest& request_;
  Baselines baselines_;
  Plot plot_;
  Absences absences_;
  ClocksUsed clocks_;
  std::vector<std::optional<Clock>> curve_clocks_;
  std::map<std::string, size_t> variants_;
  bool any_cached_ = false;
};

/// No f32 result can promise less than the error of rounding the exact one.
std::vector<Guide> rounding_guides(const ChartData& data) {
  if (!data.axes.has(type_axis(), std::string(id_of(Type::f32)))) {
    return {};
  }
  return {{0x1p-24, "one f32 rounding"}};
}

/// One dot for each curve of `errors`: its error at the request's size, against its bandwidth.
Plot error_against_speed(Plot& errors, const ChartRequest& request, ClocksUsed& clocks) {
  Plot plot{.x = {fmt::format("Bandwidth at {} (GB/s)", format_count(*request.size)), Scale::log},
            .y = errors.y};
  std::vector<Clock> clock_of(errors.curves.size(), Clock::device);
  for (const Curve& curve : errors.curves) {
    Curve& single =
        plot.curves.emplace_back(Curve{curve.kernel, curve.name, curve.style, CurveKind::dots, {}});
    for (Dot dot : curve.dots) {
      const Measurement& m = *dot.source.measurement;
      const auto speed = read_metric(dot.source, Metric::bandwidth, request.clock);
      if (m.point.size() == request.size && speed && m.rel_error) {
        dot.x = speed->value;
        single.dots = {dot};
        clocks.add(speed->clock);
        clock_of[plot.curves.size() - 1] = speed->clock;
      }
    }
  }
  for (size_t i = 0; i < clock_of.size(); ++i) {
    errors.curves[i].name += clocks.mark(clock_of[i]);
    plot.curves[i].name = errors.curves[i].name;
  }
  return plot;
}

}  // namespace

void describe_curves(ChartData& data, Chart& chart) {
  Plotter plotter(data);
  chart.plots.push_back(plotter.plot(chart.notes));
  if (data.request.metric == Metric::speedup) {
    chart.subtitle = "speed-up over " + kernel_name(data.request.baseline);
  }
  if (goes_by_run(data) && data.axes.has_native()) {
    append(chart.subtitle, " · ", kernel_name(data.points.front().measurement->point.kernel));
  }
  if (data.axes.has_imported()) {
    append(chart.subtitle, " · ", imported_timing(data, plotter.clocks()));
  } else if (const std::string clocks = plotter.clocks().text(); !clocks.empty()) {
    const bool ratio = data.request.metric == Metric::ratio;
    append(chart.subtitle, " · ",
           clocks + (ratio ? ", medians and interval" : ", median and quartiles"));
  }
}

void describe_accuracy(ChartData& data, Chart& chart) {
  data.request.metric = Metric::error;
  Plot errors = Plotter(data).plot(chart.notes);
  ClocksUsed clocks;
  Plot speeds = error_against_speed(errors, data.request, clocks);
  errors.heading = "How the error grows with the input";
  speeds.heading = "Error and speed: lower right is better";
  errors.y_guides = speeds.y_guides = rounding_guides(data);
  for (Guide& guide : errors.y_guides) {
    guide.label.clear();  // the curves crowd around it
  }
  chart.notes.insert(chart.notes.begin(),
                     {"Relative error is |result − exact| / |exact|: at 1e-6, about six digits "
                      "are correct; at 1, none."});
  chart.plots.push_back(std::move(errors));
  chart.plots.push_back(std::move(speeds));
  chart.subtitle = "error against the exact result";
  if (goes_by_run(data)) {
    append(chart.subtitle, " · ", kernel_name(data.points.front().measurement->point.kernel));
  }
  append(chart.subtitle, " · speed by ", clocks.text());
}

}  // namespace wf
