#include "engine/formats/run_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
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

/// A point's figures by its best clock. Each is empty where the point does not give it.
struct Figures {
  explicit Figures(const Measurement& m) {
    const auto& timing = m.timing(m.best_clock());
    if (!timing) {
      return;
    }
    seconds = timing->median_s();
    bandwidth = bandwidth_gb_s(m, *seconds);
    throughput = throughput_gelem_s(m, *seconds);
    if (bandwidth && m.peak_gb_s) {
      share_of_peak = *bandwidth / *m.peak_gb_s;
    }
    spread = timing->spread();
    deviation = timing->deviation();
    samples = timing->sample_count();
    throttled = timing->throttled_count();
  }

  std::optional<double> seconds;
  std::optional<double> bandwidth;
  std::optional<double> throughput;
  std::optional<double> share_of_peak;
  std::optional<double> spread;
  std::optional<double> deviation;
  std::optional<uint64_t> samples;
  std::optional<uint64_t> throttled;
};

void add_times(NamedRow& row, const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  const Figures figures(m);
  const bool quartiles = timing && timing->has_quartiles();
  row.add_figure("time_s", figures.seconds);
  row.add_figure(m.call_time.has_value(), "call_time_s", m.call_time ? m.call_time->median_s() : 0);
  row.add_figure("bandwidth_gb_s", figures.bandwidth);
  row.add_figure("throughput_gelem_s", figures.throughput);
  row.add_text("note", m.note);
  row.add_text("clock", timing ? clock_word(m, m.best_clock()) : "");
  row.add_figure(quartiles, "time_q1_s", quartiles ? timing->lower_quartile_s() : 0);
  row.add_figure(quartiles, "time_q3_s", quartiles ? timing->upper_quartile_s() : 0);
  row.add_count("samples", figures.samples);
  row.add_count("throttled", figures.throttled);
  row.add_figure(figures.share_of_peak.has_value(), "percent_of_peak",
                 100 * figures.share_of_peak.value_or(0));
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

bool has_device(const Measurement& m) {
  return m.imported && !m.imported->device.empty();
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

void add_imported(NamedRow& row, const Measurement& m, const std::string& x_axis) {
  const auto& timing = m.timing(m.best_clock());
  row.add_text("statistic", timing ? statistic_of(*timing) : "");
  row.add_figure("rel_deviation", timing ? timing->deviation() : std::nullopt);
  row.add_text("tool", m.imported ? id_of(m.imported->tool) : "");
  row.add_text("axes", axes_cell(coordinates_of(m.point)));
  row.add_if(has_device(m), "device", device_of(m.point));
  const auto x = value_on(m, x_axis);
  row.add_text("x_axis", x ? x_axis : "");
  // As a number, one below zero gets no apostrophe.
  const auto number = number_in(x.value_or(""));
  row.add("x", number && *number < 0 ? Value(*number) : Value(x.value_or("")));
}

// Scripts depend on these names. Add columns at the end, and remove none.
NamedRow csv_row(const Run& run, const Measurement& m, uint64_t run_number,
                 const std::string& x_axis) {
  NamedRow row;
  const auto add_settings = [&](std::initializer_list<Setting> settings) {
    for (const Setting setting : settings) {
      const auto number = setting_number(m.point, setting);
      row.add(std::string(id_of(setting)),
              number ? Value(*number) : setting_text(m.point, setting));
    }
  };
  add_settings({Setting::kernel, Setting::op, Setting::type, Setting::memory, Setting::n});
  row.add_text("status", id_of(m.status));
  row.add("result", m.result);
  row.add("expected", m.expected);
  row.add_figure(m.rel_error.has_value(), "rel_error", m.rel_error.value_or(0));
  add_times(row, m);
  add_settings({Setting::pattern, Setting::seed, Setting::block, Setting::offset,
                Setting::accumulate, Setting::cache, Setting::chunk});
  add_details(row, m);
  row.add_text("origin", id_of(run.origin));
  row.add_text("hardware", has_device(m) ? m.imported->device : hardware_name(run));
  row.add_text("date", run.date);
  row.add_text("source", m.imported ? "" : m.point.source);
  const ResourceUsage usage = m.usage.value_or(ResourceUsage());
  row.add_if(m.usage.has_value(), "shared_bytes", usage.shared_bytes);
  row.add_if(m.usage.has_value(), "launches", usage.launches);
  add_imported(row, m, x_axis);
  row.add("run", run_number);
  return row;
}

/// The settings that always get a column, and those in which this run's points differ.
std::vector<Setting> settings_shown(const Run& run) {
  std::vector<Setting> shown = every<Setting>();
  std::erase_if(shown, [&](Setting setting) {
    std::string first;
    return setting > Setting::n && std::ranges::none_of(run.points, [&](const Measurement& m) {
             const std::string text = setting_text(m.point, setting);
             first = first.empty() ? text : first;
             return !text.empty() && text != first;
           });
  });
  return shown;
}

/// The columns that say which point a row is.
struct Keys {
  std::vector<Setting> settings;
  std::vector<NamedAxis> axes;
  const Measurement* example;  // gives the clocks their names
};

void add_keys(NamedRow& row, const Keys& keys, const Measurement& m) {
  for (const Setting setting : keys.settings) {
    row.add_text(std::string(id_of(setting)), setting_text(m.point, setting));
  }
  constexpr size_t most_columns = 16;
  if (keys.axes.size() > most_columns) {
    row.add_text("axes", describe(coordinates_of(m)));
    return;
  }
  for (const NamedAxis& axis : keys.axes) {
    row.add_text(axis.name, short_value(value_on(m, axis.name).value_or("")));
  }
}

NamedRow readable_row(const Keys& keys, const Measurement& m) {
  NamedRow row;
  add_keys(row, keys, m);
  const auto percent = [](std::optional<double> share) {
    return share ? fmt::format("{:.1f}%", 100 * *share) : "";
  };
  const auto figure = [](std::optional<double> value) {
    return value ? format_figure(*value) : "";
  };
  const Figures figures(m);
  row.add_text("status", status_word(m));
  for (const Clock clock : every<Clock>()) {
    row.add_text(fmt::format("{} time", clock_word(*keys.example, clock)),
                 m.timing(clock) ? format_seconds(m.timing(clock)->median_s()) : "");
  }
  row.add_text("spread", percent(figures.spread));
  row.add_text("deviation", percent(figures.deviation));
  row.add_text("GB/s", figure(figures.bandwidth));
  row.add_text("Gelem/s", m.imported ? figure(figures.throughput) : "");
  row.add_text("of peak", percent(figures.share_of_peak));
  row.add("result", m.result);
  row.add_text("error", figure(m.rel_error));
  row.add_text("note", m.note);
  return row;
}

/// What a reader of another tool's points should know before the table.
std::string about_imported(const Run& run, const PointList& points,
                           std::span<const NamedAxis> axes) {
  std::set<std::string> statistics;
  for (const Measurement* m : points) {
    if (const auto& timing = m->timing(m->best_clock())) {
      statistics.insert(fmt::format("{}s", statistic_of(*timing)));
    }
  }
  std::string text = "The figures are the tool's own, and no result was checked.";
  if (!statistics.empty()) {
    text += fmt::format(" Times are {}.", join(statistics, " or ", std::identity()));
  }
  if (const std::string x = x_axis_of(run); !x.empty()) {
    text += fmt::format("\nThe x axis is {}", quote(x));
    const std::string others =
        join(axes.first(std::min<size_t>(axes.size(), 16)), ", ", [&](const auto& axis) {
          return axis.name == x || axis.values.size() < 2 ? "" : quote(axis.name);
        });
    text += others.empty() ? "." : "; --x chooses another: " + others + ".";
  }
  return text + '\n';
}

std::string heading_of(const Run& run) {
  std::string heading = describe_origin(run);
  if (const std::string versions = describe_versions(run.platform); !versions.empty()) {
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
    const std::string x_axis = x_axis_of(runs[i]);
    for (const Measurement& measurement : runs[i].points) {
      text += csv_line(csv_row(runs[i], measurement, i + 1, x_axis).values);
    }
  }
  return text;
}

std::string run_to_text(const Run& run) {
  const PointList imported = imported_points(run);
  const Measurement nothing;
  Keys keys{settings_shown(run), axes_of(imported), imported.empty() ? &nothing : imported[0]};
  if (!imported.empty() && imported.size() == run.points.size()) {
    keys.settings = {Setting::kernel};
  }
  Table table{readable_row(keys, nothing).names, {}};
  for (std::string& name : table.columns) {
    name = printable(name);
  }
  for (const Measurement& measurement : run.points) {
    table.rows.push_back(readable_row(keys, measurement).values);
  }
  std::string text = heading_of(run);
  text += imported.empty() ? "" : about_imported(run, imported, keys.axes);
  text += '\n' + render(table, Format::table);
  return text;
}

}  // namespace wf
