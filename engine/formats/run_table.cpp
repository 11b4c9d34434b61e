#include "engine/formats/run_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/axis_values.hpp"
#include "engine/core/counters.hpp"
#include "engine/formats/table.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// The cells of one row, each under its column's name.
class NamedRow {
 public:
  void add(std::string name, Value value) {
    names.push_back(std::move(name));
    values.push_back(std::move(value));
  }
  void add_text(std::string name, std::string_view text) {
    add(std::move(name), std::string(text));
  }
  template <class T>
  void add_if(bool present, std::string name, T value) {
    add(std::move(name), present ? Value(value) : Value());
  }
  void add_figure(bool present, std::string name, double figure) {
    add(std::move(name), present ? *whole_text_as<double>(format_rounded(figure)) : Value());
  }

  void add_figure(std::string name, std::optional<double> figure) {
    add_figure(figure.has_value(), std::move(name), figure.value_or(0));
  }
  void add_count(std::string name, std::optional<uint64_t> count) {
    add_if(count.has_value(), std::move(name), count.value_or(0));
  }

  std::vector<std::string> names;
  Row values;
};

std::string_view statistic_of(const Timing& timing) {
  return timing.is_mean() ? "mean" : "median";
}

void add_axis(NamedRow& row, const Axis& axis, const Measurement& m) {
  row.add(axis.id, axis.value(m.point));
}

void add_metric(NamedRow& row, Metric metric, const Measurement& m) {
  row.add_figure(std::string(info_of(metric).csv_column), metric_of(m, metric));
}

void add_times(NamedRow& row, const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  const bool quartiles = timing && timing->has_quartiles();
  add_metric(row, Metric::time, m);
  row.add_figure(m.call_time.has_value(), "call_time_s", m.call_time ? m.call_time->median_s() : 0);
  add_metric(row, Metric::bandwidth, m);
  add_metric(row, Metric::throughput, m);
  row.add_text("note", m.note);
  row.add_text("clock", timing ? clock_word(m, m.best_clock()) : "");
  row.add_figure(quartiles, "time_q1_s", quartiles ? timing->lower_quartile_s() : 0);
  row.add_figure(quartiles, "time_q3_s", quartiles ? timing->upper_quartile_s() : 0);
  row.add_count("samples", timing ? timing->sample_count() : std::nullopt);
  row.add_count("throttled", timing ? timing->throttled_count() : std::nullopt);
  add_metric(row, Metric::peak, m);
  const std::string_view cached = m.cached ? "yes" : "no";
  row.add_text("cached", m.imported ? "" : cached);
}

void add_details(NamedRow& row, const Measurement& m) {
  for (const Phase phase : every<Phase>()) {
    row.add_figure(m.phases.has_value(), fmt::format("{}_s", id_of(phase)),
                   m.phases.value_or(Phases())[phase]);
  }
  const FreeMemory free = m.device_free.value_or(FreeMemory());
  row.add_if(m.device_free.has_value(), "card_free_before_bytes", free.before);
  row.add_if(m.device_free.has_value(), "card_free_during_bytes", free.during);
  row.add_if(m.device_free.has_value(), "card_free_after_bytes", free.after);
  const ResourceUsage usage = m.usage.value_or(ResourceUsage());
  row.add_if(m.usage.has_value(), "registers", usage.registers);
  row.add_figure(m.usage.has_value(), "occupancy", usage.occupancy);
}

/// The cell of the column "axes": "T=F32; Elements=1024", with a backslash before any of "=;\".
std::string axes_cell(std::span<const Coordinate> coordinates) {
  const auto escaped = [](std::string_view text) {
    std::string safe;
    for (const char c : text) {
      safe.append(c == '=' || c == ';' || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
    return safe;
  };
  return join(coordinates, "; ",
              [&](const Coordinate& c) { return escaped(c.axis) + "=" + escaped(c.value); });
}

void add_imported(NamedRow& row, const Measurement& m, const std::optional<Axis>& x_axis) {
  const auto& timing = m.timing(m.best_clock());
  row.add_text("statistic", timing ? statistic_of(*timing) : "");
  row.add_figure("rel_deviation", timing ? timing->deviation() : std::nullopt);
  row.add_text("tool", m.imported ? id_of(m.imported->tool) : "");
  const ImportedAxes axes = m.point.imported ? *m.point.imported : ImportedAxes();
  row.add_text("axes", axes_cell(axes.coordinates));
  row.add_if(!axes.device_name.empty(), "device", axes.device);
  const bool has_x = x_axis && x_axis->applies(m.point);
  row.add_text("x_axis", has_x ? x_axis->id : "");
  // As a number, one below zero gets no apostrophe.
  const double number = has_x ? x_axis->number(m.point).value_or(0) : 0;
  row.add("x", number < 0 ? Value(number) : Value(has_x ? x_axis->text(m.point) : ""));
}

// Scripts depend on these names and their order. An axis or a metric that is not named here gets a
// column at the end.
NamedRow csv_row(const Run& run, const Measurement& m, uint64_t run_number,
                 const std::optional<Axis>& x_axis) {
  NamedRow row;
  const auto add_axes = [&](std::string_view first, std::string_view last) {
    std::for_each(&axis_named(first), &axis_named(last) + 1,
                  [&](const Axis& axis) { add_axis(row, axis, m); });
  };
  add_axes("kernel", "n");
  row.add_text("status", id_of(m.status));
  row.add("result", m.result);
  row.add("expected", m.expected);
  add_metric(row, Metric::error, m);
  add_times(row, m);
  add_axes("pattern", "chunk");
  add_details(row, m);
  row.add_text("origin", id_of(run.origin));
  row.add_text("hardware", hardware_name(run, m.point));
  row.add_text("date", run.date);
  row.add_text("source", m.point.source);
  const ResourceUsage usage = m.usage.value_or(ResourceUsage());
  row.add_if(m.usage.has_value(), "shared_bytes", usage.shared_bytes);
  row.add_if(m.usage.has_value(), "launches", usage.launches);
  add_imported(row, m, x_axis);
  row.add("run", run_number);
  const auto& timing = m.timing(m.best_clock());
  row.add_count("contended", timing ? timing->contended_count() : std::nullopt);
  const GpuClocks clocks = m.clocks.value_or(GpuClocks());
  row.add_if(m.clocks.has_value(), "sm_clock_mhz", clocks.sm_mhz);
  row.add_if(m.clocks.has_value(), "memory_clock_mhz", clocks.memory_mhz);
  const auto lacks = [&](std::string_view name) {
    return std::ranges::count(row.names, name) == 0;
  };
  for (const Axis& axis : built_in_axes()) {
    if (lacks(axis.id)) {
      add_axis(row, axis, m);
    }
  }
  row.add_if(usage.grid != 0, "grid", usage.grid);
  row.add_if(usage.grid != 0, "block_threads", usage.block);
  row.add_text("limited_by", limit_word(m));
  for (const MetricInfo& metric : EnumTable<Metric>::rows) {
    if (!metric.csv_column.empty() && lacks(metric.csv_column)) {
      add_metric(row, metric.value, m);
    }
  }
  return row;
}

void add_keys(NamedRow& row, const AxisValues& axes, const Measurement& m) {
  constexpr size_t most_imported = 16;
  const bool too_many = axes.imported().size() > most_imported;
  const bool native = axes.has_native() || !axes.has_imported();
  for (const auto& [axis, values, numeric, varies] : axes.entries()) {
    if (axis.imported
            ? !too_many
            : axis == kernel_axis() ||
                  (native && (axis.required || varies || (axis.defines_task && !values.empty())))) {
      row.add_text(axis.id, axis.shortened(axis.text(m.point)));
    }
  }
  if (too_many) {
    row.add_text("axes", describe(coordinates_of(m.point)));
  }
}

/// `example` gives the clocks their names.
NamedRow readable_row(const AxisValues& axes, const Measurement& example, const Measurement& m) {
  NamedRow row;
  const auto add = [&](Metric metric, bool wanted = true) {
    row.add_text(std::string(info_of(metric).heading), wanted ? format_metric(m, metric) : "");
  };
  const auto& timing = m.timing(m.best_clock());
  add_keys(row, axes, m);
  row.add_text("status", status_word(m));
  for (const Clock clock : every<Clock>()) {
    row.add_text(fmt::format("{} time", clock_word(example, clock)),
                 m.timing(clock) ? format_seconds(m.timing(clock)->median_s()) : "");
  }
  row.add_text("spread", format_share(timing ? timing->spread() : std::nullopt));
  row.add_text("deviation", format_share(timing ? timing->deviation() : std::nullopt));
  add(Metric::bandwidth);
  add(Metric::throughput, bool{m.imported});
  row.add_text("of peak", format_metric(m, Metric::peak));
  row.add_text("limited by", limit_word(m));
  row.add("result", m.result);
  row.add_text("error", format_metric(m, Metric::error));
  row.add_text("launch", m.usage && m.usage->grid != 0 ? describe(*m.usage) : "");
  row.add_text("note", m.note);
  return row;
}

/// What a reader of another tool's points should know before the table.
std::string about_imported(const Run& run, const PointList& points, const AxisValues& axes) {
  std::set<std::string> statistics;
  for (const Measurement* m : points) {
    if (const auto& timing = m->timing(m->best_clock())) {
      statistics.insert(fmt::format("{}s", statistic_of(*timing)));
    }
  }
  std::string text = "The figures are the tool's own, and no result was checked.";
  if (!statistics.empty() && points[0]->imported->tool != Tool::table) {  // which does not say
    text += fmt::format(" Times are {}.", join(statistics, " or ", std::identity()));
  }
  if (const auto x = x_axis_of(run)) {
    text += fmt::format("\nThe x axis is {}", quote(x->id));
    const std::string others = other_x_axes(axes, *x);
    text += others.empty() ? "." : "; --x chooses another: " + others + ".";
  }
  return text + '\n';
}

std::string heading_of(const Run& run) {
  std::string heading = describe_origin(run);
  if (const std::string versions = describe_versions(run); !versions.empty()) {
    heading += " (" + versions + ")";
  }
  heading = printable(heading) + (run.complete ? "\n" : "; stopped before its end\n");
  for (const std::string& remark : run.remarks) {
    heading += printable(remark) + '\n';
  }
  return heading;
}

}  // namespace

std::string runs_to_csv(std::span<const Run> runs) {
  std::string text = render({csv_row({}, {}, 0, {}).names, {}}, Format::csv);
  for (size_t i = 0; i < runs.size(); ++i) {
    const auto x_axis = x_axis_of(runs[i]);
    for (const Measurement& measurement : runs[i].points) {
      text += csv_line(csv_row(runs[i], measurement, i + 1, x_axis).values);
    }
  }
  return text;
}

std::string run_to_text(const Run& run) {
  const PointList imported = imported_points(run);
  const Measurement nothing;
  const Measurement& example = imported.empty() ? nothing : *imported[0];
  const AxisValues axes(all_points(run));
  Table table{readable_row(axes, example, nothing).names, {}};
  for (std::string& name : table.columns) {
    name = printable(name);
  }
  for (const Measurement& measurement : run.points) {
    table.rows.push_back(readable_row(axes, example, measurement).values);
  }
  std::string text = heading_of(run);
  text += imported.empty() ? "" : about_imported(run, imported, axes);
  text += '\n' + render(table, Format::table);
  return text;
}

}  // namespace wf
