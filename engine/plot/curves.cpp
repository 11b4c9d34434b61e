// The views that are made of curves: any metric over any setting, and accuracy.
#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/plot/imported.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

using Series = std::vector<Source>;

/// The points that differ in the x setting alone, kernels in the order of the catalogue.
std::vector<Series> series_of(const ChartData& data) {
  const Setting x = *data.request.x;
  // With kernels along x, block sizes that vary must still make curves of their own.
  const bool by_block = x == Setting::kernel && data.axes.varies(Setting::block);
  const bool by_chunk = x == Setting::kernel && data.axes.varies(Setting::chunk);
  std::map<std::tuple<uint64_t, Case, size_t>, Series> groups;
  for (const Source& source : data.points) {
    const Case& point = source.measurement->point;
    Case key = curve_key(point, data.request);
    key.block = by_block ? point.block : key.block;
    key.chunk_bytes = by_chunk ? point.chunk_bytes : key.chunk_bytes;
    if (x == Setting::kernel && !data.axes.varies(Setting::memory)) {
      key.memory = {};
    }
    const uint64_t rank = rank_of(key, Setting::kernel);
    groups[{rank, std::move(key), data.place_of(source.run)}].push_back(source);
  }
  std::vector<Series> series;
  series.reserve(groups.size());
  for (auto& [key, group] : groups) {
    series.push_back(std::move(group));
  }
  return series;
}

Axis x_axis(ChartData& data) {
  ChartRequest& request = data.request;
  if (!request.axis.empty()) {
    return imported_x_axis(data);
  }
  const Setting x = *request.x;
  Range values;
  size_t binary = 0;
  size_t decimal = 0;
  for (const Source& source : data.points) {
    if (const uint64_t value = setting_number(source.measurement->point, x).value_or(0)) {
      values.include(static_cast<double>(value));
      binary += std::has_single_bit(value) ? 1 : 0;
      decimal += value % 10 == 0 ? 1 : 0;
    }
  }
  const bool grows = x == Setting::n || x == Setting::block || x == Setting::chunk;
  if (!grows && x != Setting::offset && x != Setting::seed) {
    Axis axis{std::string(title_of(x)), Scale::category, Unit::plain, data.axes.values(x)};
    request.log_x.reset();
    return axis;
  }
  if (!request.log_x) {
    request.log_x =
        grows && !values.empty() && (values.span() == 0 || values.high >= 4 * values.low);
  }
  std::string title(title_of(x));
  if (x != Setting::seed) {
    const char* unit = x == Setting::block ? "threads" : "elements";
    title += fmt::format(" ({})", x == Setting::chunk ? "bytes" : unit);
  }
  const Unit binary_unit = x == Setting::block ? Unit::threads : Unit::count;
  return {title, *request.log_x ? Scale::log : Scale::linear,
          decimal > binary ? Unit::decimal_count : binary_unit};
}

std::vector<Guide> cache_guides(const ChartData& data) {
  std::vector<Guide> guides;
  if (data.request.x != Setting::n || data.request.metric == Metric::error ||
      data.axes.has_imported() || data.axes.varies(Setting::type) ||
      data.axes.values(Setting::memory).back() == id_of(Memory::host)) {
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
  switch (request.metric) {
    case Metric::peak:
      return false;
    case Metric::error:
    case Metric::ratio:
      return !values.empty();
    case Metric::speedup:
      return values.high > 10 * values.low;
    default:
      if (!request.axis.empty()) {
        return values.high > (request.metric == Metric::time ? 5 : 20) * values.low;
      }
      return (request.x == Setting::n && plot.x.scale == Scale::log) ||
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
    notes.push_back({metric == Metric::error
                         ? fmt::format("Marks on the bottom edge: {} with no error at all.",
                                       counted(zeros, "point"))
                         : fmt::format("Not drawn: {} at zero, which a log axis cannot show.",
                                       counted(zeros, "point"))});
  }
  if (others > 0) {
    notes.push_back({fmt::format("Not drawn: {} with no finite value.", counted(others, "point"))});
  }
}

/// Many runs of one kernel, as from a class. The subtitle then names the kernel, not each curve.
bool goes_by_run(const ChartData& data) {
  return data.runs.size() > 3 && !data.axes.varies(Setting::kernel);
}

/// Turns each series into a curve that rests on one clock throughout.
class Plotter {
 public:
  explicit Plotter(ChartData& data)
      : data_(data),
        request_(data.request),
        baselines_(data.runs, request_.metric == Metric::speedup ? request_.baseline : "") {}

  Plot plot(std::vector<Note>& notes) {
    plot_ = {.x = x_axis(data_), .y = metric_axis(request_)};
    const std::vector<Series> series = series_of(data_);
    for (const Series& points : std::span(series).first(std::min(series.size(), max_curves))) {
      add_curve(points);
    }
    for (size_t i = 0; i < plot_.curves.size(); ++i) {
      plot_.curves[i].name += curve_clocks_[i] ? clocks_.mark(*curve_clocks_[i]) : "";
    }
    plot_.curves.front().own_markers = request_.x == Setting::kernel && series.size() == 1;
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
      notes.push_back({"Hollow markers: the input was in L2 already, so they may pass the peak."});
    }
    if (series.size() > max_curves) {
      notes.push_back({fmt::format("Showing {} of {} curves; a filter brings the others.",
                                   max_curves, series.size())});
    }
    return std::move(plot_);
  }

  const ClocksUsed& clocks() const { return clocks_; }

 private:
  double x_of(const Measurement& m) const {
    if (!request_.axis.empty()) {
      return place_on(plot_.x, m);
    }
    const Case& point = m.point;
    if (plot_.x.scale != Scale::category) {
      return static_cast<double>(setting_number(point, *request_.x).value_or(0));
    }
    const auto& names = plot_.x.categories;
    return static_cast<double>(std::ranges::find(names, setting_text(point, *request_.x)) -
                               names.begin());
  }

  /// Another tool's benchmarks have no colours of their own, so they take them in turn.
  void dress_imported(const Source& first, Curve& curve) {
    const std::vector<std::string>& kernels = data_.axes.values(Setting::kernel);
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
    const bool by_kernel = request_.x == Setting::kernel;
    Curve curve{.kernel = by_kernel ? "" : point.kernel};
    curve.name = by_kernel ? "" : kernel_name(point.kernel);
    append(curve.name, " · ", data_.variant(first, std::array{Setting::kernel, *request_.x}));
    curve.name = curve.name.empty() ? "default settings" : curve.name;
    curve.style = by_kernel ? neutral_style(plot_.curves.size())
                            : variant_style(kernel_style(curve.kernel), variants_[curve.kernel]++);
    // Shades of one kernel's colour would not tell many runs apart.
    if (goes_by_run(data_)) {
      curve.name = data_.variant(first, std::array{Setting::kernel, *request_.x});
      curve.style = distinct_style(plot_.curves.size());
    }
    if (first.measurement->imported && !by_kernel) {
      dress_imported(first, curve);
    }
    if (plot_.x.scale == Scale::category || (request_.scattered && first.measurement->imported)) {
      curve.kind = CurveKind::dots;
    } else if (request_.axis.empty() && !applies(point, *request_.x)) {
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
        request_.x == Setting::kernel && std::ranges::any_of(points, [](const Source& s) {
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
    if (request_.metric == Metric::error) {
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
      const bool alarming = m.status == Status::wrong || m.status == Status::failed;
      return {.x = x, .kind = alarming ? DotKind::wrong : DotKind::missing, .source = source};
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
      const auto speed = read_metric(m, Metric::bandwidth, request.clock, nullptr);
      if (m.point.n == request.size && speed && m.rel_error) {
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
  chart.plots.push_back(std::move(errors));
  chart.plots.push_back(std::move(speeds));
  chart.subtitle = "error against the exact result";
  if (goes_by_run(data)) {
    append(chart.subtitle, " · ", kernel_name(data.points.front().measurement->point.kernel));
  }
  append(chart.subtitle, " · speed by ", clocks.text());
}

}  // namespace wf
