#include "engine/formats/run_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/formats/findings.hpp"
#include "engine/formats/table.hpp"
#include "engine/model/text.hpp"
#include "engine/model/units.hpp"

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

  std::vector<std::string> names;
  Row values;
};

void add_times(NamedRow& row, const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  const bool timed = timing.has_value();
  const double seconds = timed ? timing->median_s() : 1;
  row.add_figure(timed, "time_s", seconds);
  row.add_figure(m.call_time.has_value(), "call_time_s", m.call_time ? m.call_time->median_s() : 0);
  row.add_figure(timed, "bandwidth_gb_s", bandwidth_gb_s(m.point, seconds));
  row.add_figure(timed, "throughput_gelem_s", throughput_gelem_s(m.point, seconds));
  row.add_text("note", m.note);
  row.add_text("clock", timed ? id_of(m.best_clock()) : "");
  row.add_figure(timed, "time_q1_s", timed ? timing->lower_quartile_s() : 0);
  row.add_figure(timed, "time_q3_s", timed ? timing->upper_quartile_s() : 0);
  row.add_if(timed, "samples", timed ? timing->samples_ns().size() : 0);
  row.add_if(timed, "throttled", timed ? timing->throttled().size() : 0);
  row.add_figure(timed && m.peak_gb_s, "percent_of_peak",
                 100 * bandwidth_gb_s(m.point, seconds) / m.peak_gb_s.value_or(1));
  row.add_text("cached", m.cached ? "yes" : "no");
}

void add_details(NamedRow& row, const Measurement& m) {
  for (const Phase phase : every<Phase>()) {
    row.add_figure(m.phases.has_value(), fmt::format("{}_s", id_of(phase)),
                   m.phases.value_or(Phases())[phase]);
  }
  const FreeMemory free = m.card_free.value_or(FreeMemory());
  row.add_if(m.card_free.has_value(), "card_free_before_bytes", free.before);
  row.add_if(m.card_free.has_value(), "card_free_during_bytes", free.during);
  row.add_if(m.card_free.has_value(), "card_free_after_bytes", free.after);
  const Footprint footprint = m.footprint.value_or(Footprint());
  row.add_if(m.footprint.has_value(), "registers", footprint.registers);
  row.add_figure(m.footprint.has_value(), "occupancy", footprint.occupancy);
}

// Scripts depend on these names. Add columns at the end, and remove none.
NamedRow csv_row(const Run& run, const Measurement& m) {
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
  row.add_text("hardware", hardware_name(run));
  row.add_text("date", run.date);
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

NamedRow readable_row(const std::vector<Setting>& settings, const Measurement& m) {
  NamedRow row;
  for (const Setting setting : settings) {
    row.add_text(std::string(id_of(setting)), setting_text(m.point, setting));
  }
  const auto& timing = m.timing(m.best_clock());
  const double bandwidth = timing ? bandwidth_gb_s(m.point, timing->median_s()) : 0;
  row.add_text("status", id_of(m.status));
  row.add_text("device time", m.device_time ? format_seconds(m.device_time->median_s()) : "");
  row.add_text("call time", m.call_time ? format_seconds(m.call_time->median_s()) : "");
  row.add_text("spread", timing ? fmt::format("{:.1f}%", 100 * timing->spread().value_or(0)) : "");
  row.add_text("GB/s", timing ? format_figure(bandwidth) : "");
  row.add_text("of peak",
               timing && m.peak_gb_s ? fmt::format("{:.1f}%", 100 * bandwidth / *m.peak_gb_s) : "");
  row.add("result", m.result);
  row.add_text("error", m.rel_error ? format_figure(*m.rel_error) : "");
  row.add_text("note", m.note);
  return row;
}

}  // namespace

std::string runs_to_csv(std::span<const Run> runs) {
  std::string text = render({csv_row({}, {}).names, {}}, Format::csv);
  for (const Run& run : runs) {
    for (const Measurement& measurement : run.points) {
      text += csv_line(csv_row(run, measurement).values);
    }
  }
  return text;
}

std::string run_to_text(const Run& run) {
  const std::vector<Setting> settings = settings_shown(run);
  Table table{readable_row(settings, {}).names, {}};
  for (const Measurement& measurement : run.points) {
    table.rows.push_back(readable_row(settings, measurement).values);
  }
  const std::string heading =
      fmt::format("{} ({}){}", describe_origin(run), describe_versions(run.platform),
                  run.complete ? "" : "; stopped before its end");
  std::string text = printable(heading) + "\n\n" + render(table, Format::table);
  append(text, "\n", findings_of(run));
  return text;
}

}  // namespace wf
