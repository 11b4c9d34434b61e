#include "engine/plot/wording.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/core/counters.hpp"
#include "engine/core/shape.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

std::string timing_line(const Measurement& m, Clock clock) {
  const Timing& timing = *m.timing(clock);
  std::string about = timing.is_mean() ? "mean" : "";
  if (timing.has_quartiles()) {
    append(about, ", ",
           format_seconds(timing.lower_quartile_s()) + " to " +
               format_seconds(timing.upper_quartile_s()));
  }
  if (const auto deviation = timing.deviation()) {
    append(about, ", ", fmt::format("deviation {:.1f}%", 100 * *deviation));
  }
  if (const auto count = timing.sample_count()) {
    append(about, ", ", counted(*count, "sample"));
  }
  if (const uint64_t throttled = timing.throttled_count().value_or(0)) {
    append(about, ", ", fmt::format("{} throttled", throttled));
  }
  return fmt::format("{} time {}{}", capitalised(clock_word(m, clock)),
                     format_seconds(timing.median_s()), about.empty() ? "" : " (" + about + ")");
}

/// Empty where another tool reported no rate.
std::string rate_line(const Measurement& m) {
  const std::string line = join(
      std::array{Metric::bandwidth, Metric::throughput, Metric::peak}, ", ", [&](Metric metric) {
        const std::string figure = format_metric(m, metric);
        return figure.empty()
                   ? ""
                   : figure +
                         std::string(metric == Metric::peak ? " of peak" : info_of(metric).suffix);
      });
  if (m.imported) {
    return line.empty() ? line : fmt::format("{}, as {} reports", line, title_of(m.imported->tool));
  }
  return fmt::format("{} by {} time{}", line, id_of(m.best_clock()), m.cached ? ", cached" : "");
}

void add_figures(const Measurement& m, std::vector<std::string>& lines) {
  for (const Clock clock : every<Clock>()) {
    if (m.timing(clock)) {
      lines.push_back(timing_line(m, clock));
    }
  }
  if (metric_of(m, Metric::time) || metric_of(m, Metric::bandwidth)) {
    lines.push_back(rate_line(m));
  }
}

void add_phases(const Measurement& m, std::vector<std::string>& lines) {
  if (m.clocks) {
    lines.push_back(fmt::format("SM clock {} MHz, memory clock {} MHz", m.clocks->sm_mhz,
                                m.clocks->memory_mhz));
  }
  if (m.phases) {
    lines.push_back(capitalised(join(every<Phase>(), ", ", [&](Phase phase) {
      const double seconds = (*m.phases)[phase];
      return seconds > 0 ? lower_case(info_of(phase).label) + " " + format_seconds(seconds) : "";
    })));
  }
  if (m.device_free) {
    lines.push_back(
        fmt::format("GPU free: {} before, {} during, {} after", format_bytes(m.device_free->before),
                    format_bytes(m.device_free->during), format_bytes(m.device_free->after)));
  }
}

}  // namespace

std::string axis_phrase(const Axis& axis, const Case& point) {
  const std::string text = axis.shortened(axis.text(point));
  if (axis.imported && axis != device_axis()) {
    return axis.id + "=" + text;
  }
  return axis.is_count() && axis != size_axis() && !text.empty() ? axis.id + " " + text : text;
}

std::string input_line(const Case& point) {
  std::string input = fmt::format("{} of {} ({}), {} memory, {}", capitalised(id_of(point.op)),
                                  describe_elements(point), format_bytes(point.bytes()),
                                  id_of(point.memory), id_of(point.pattern));
  for (const Axis& axis : built_in_axes()) {
    if (!axis.required && !axis.optional && axis != pattern_axis() &&
        axis.rank(point) != axis.rank({})) {
      append(input, ", ", axis_phrase(axis, point));
    }
  }
  return input;
}

std::string exact_value(const PlotAxis& axis, double value) {
  if (axis.unit == Unit::seconds) {
    return format_seconds(value);
  }
  return fmt::format("{:.5g}{}", value, axis.suffix);
}

std::vector<std::string> point_details(const Run& run, const Measurement& m, bool with_phases) {
  std::vector<std::string> lines = {m.imported ? describe(coordinates_of(m.point))
                                               : input_line(m.point)};
  if (m.status == Status::ok) {
    add_figures(m, lines);
  }
  if (const auto limit = limited_by(m)) {
    lines.push_back(fmt::format("Limited by {}", info_of(*limit).phrase));
  }
  if (m.usage) {
    lines.push_back(describe(*m.usage));
  }
  if (with_phases) {
    add_phases(m, lines);
  }
  if (const std::string result = to_text(m.result); !result.empty()) {
    std::string line = "Result " + result;
    append(line, ", expected ", same_value(m.result, m.expected) ? "" : to_text(m.expected));
    append(line, ", error ", m.rel_error ? format_figure(*m.rel_error) : "");
    lines.push_back(line);
  }
  std::string note = m.status == Status::ok ? "" : capitalised(id_of(m.status));
  append(note, ": ", m.note);
  if (!note.empty()) {
    lines.push_back(capitalised(note));
  }
  lines.push_back(describe_origin(run));
  std::erase(lines, "");
  return lines;
}

}  // namespace wf
