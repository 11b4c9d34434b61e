#include "engine/core/metrics.hpp"

#include <fmt/core.h>

namespace wf {
namespace {

using Number = std::optional<double>;

/// Another tool's rate belongs to the point's own time, and is scaled to any other.
Number reported(const Measurement& m, Number per_s, double seconds) {
  const auto& timing = m.timing(m.best_clock());
  const double scale = timing ? timing->median_s() / seconds : 1;
  return per_s ? Number(*per_s / 1e9 * scale) : std::nullopt;
}

Number bandwidth(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->bytes_per_s, seconds)
                    : bandwidth_gb_s(m.point, seconds);
}

Number throughput(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->items_per_s, seconds)
                    : static_cast<double>(m.point.n) / seconds / 1e9;
}

Number percent_of_peak(const Measurement& m, double seconds) {
  const Number gb_s = bandwidth(m, seconds);
  return gb_s && m.peak_gb_s ? Number(100 * (*gb_s / *m.peak_gb_s)) : std::nullopt;
}

constexpr auto metric_table = std::to_array<MetricInfo>({
    {.value = Metric::bandwidth,
     .id = "bandwidth",
     .label = "Bandwidth",
     .heading = "GB/s",
     .title = "Bandwidth (GB/s)",
     .suffix = " GB/s",
     .of = bandwidth,
     .csv_column = "bandwidth_gb_s",
     .in_json = true},
    {.value = Metric::throughput,
     .id = "throughput",
     .label = "Throughput",
     .heading = "Gelem/s",
     .title = "Throughput (10⁹ elements/s)",
     .suffix = " Gelem/s",
     .of = throughput,
     .csv_column = "throughput_gelem_s",
     .in_json = true},
    {.value = Metric::time,
     .id = "time",
     .label = "Time",
     .heading = "Time",
     .title = "Time",
     .unit = Unit::seconds,
     .higher_is_better = false,
     .of = [](const Measurement&, double seconds) { return Number(seconds); },
     .csv_column = "time_s"},
    {.value = Metric::peak,
     .id = "peak",
     .label = "% of peak",
     .heading = "Of peak",
     .title = "Percent of peak",
     .suffix = "% of peak",
     .unit = Unit::percent,
     .log_scale = LogScale::never,
     .of = percent_of_peak,
     .csv_column = "percent_of_peak",
     .why_absent = "no peak is known for this memory"},
    {.value = Metric::speedup,
     .id = "speedup",
     .label = "Speed-up",
     .heading = "Speed-up",
     .title = "Speed-up",
     .suffix = "×",
     .unit = Unit::ratio,
     .log_scale = LogScale::if_wide,
     .why_absent = "the baseline has no right result on the same input and clock"},
    {.value = Metric::error,
     .id = "error",
     .label = "Error",
     .heading = "Error",
     .title = "Relative error",
     .log_scale = LogScale::always,
     .higher_is_better = false,
     .of = [](const Measurement& m, double) { return m.rel_error; },
     .timed = false,
     .csv_column = "rel_error",
     .why_absent = "the run gives no error for this result"},
    {.value = Metric::ratio,
     .id = "ratio",
     .label = "Ratio to a run",
     .heading = "Ratio",
     .title = "Time ratio",
     .suffix = "×",
     .unit = Unit::ratio,
     .log_scale = LogScale::always,
     .higher_is_better = false,
     .why_absent = "the other run has no right result for the same case and clock"},
});

}  // namespace

constinit const std::span<const MetricInfo> EnumTable<Metric>::rows = metric_table;

std::optional<double> metric_of(const Measurement& m, Metric metric) {
  const MetricInfo& info = info_of(metric);
  const auto& timing = m.timing(m.best_clock());
  // A table may give a rate and no time.
  if (info.of == nullptr || (info.timed && !timing && (!m.imported || metric == Metric::time))) {
    return std::nullopt;
  }
  return info.of(m, timing ? timing->median_s() : 0);
}

std::string format_value(std::optional<double> value, Unit unit) {
  if (!value) {
    return {};
  }
  if (unit == Unit::seconds) {
    return format_seconds(*value);
  }
  return unit == Unit::percent ? fmt::format("{:.1f}%", *value)
                               : format_figure(*value) + (unit == Unit::ratio ? "×" : "");
}

std::string format_share(std::optional<double> share) {
  return share ? format_value(100 * *share, Unit::percent) : "";
}

std::string format_metric(const Measurement& m, Metric metric) {
  return format_value(metric_of(m, metric), info_of(metric).unit);
}

}  // namespace wf
