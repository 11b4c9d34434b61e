#include "ui/tables/point_columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/plot/axis_values.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

using Column = PointColumn;
using Number = std::optional<double>;

Qt::Alignment side_of(Setting setting) {
  if (setting == Setting::kernel) {
    return Qt::AlignLeft;
  }
  return setting == Setting::n ? Qt::AlignRight : Qt::AlignHCenter;
}

Column setting_column(Setting setting, const char* widest) {
  return {
      std::string(title_of(setting)),
      widest,
      [setting](const Measurement& m) {
        return setting == Setting::kernel ? kernel_name(m.point.kernel)
                                          : setting_text(m.point, setting);
      },
      [setting](const Measurement& m) { return static_cast<double>(rank_of(m.point, setting)); },
      side_of(setting),
      setting == Setting::kernel || setting == Setting::n ? std::nullopt : std::optional(setting)};
}

/// Blank for a result that is not right, so that no sorting can put it among the winners.
Column figure_column(const char* title, const char* widest, Number (*value)(const Measurement&),
                     std::string (*format)(double)) {
  const auto figure = [value](const Measurement& m) {
    return m.status == Status::ok ? value(m) : std::nullopt;
  };
  return {title, widest,
          [figure, format](const Measurement& m) {
            const Number number = figure(m);
            return number ? format(*number) : "";
          },
          figure, Qt::AlignRight};
}

template <Clock clock>
Number seconds(const Measurement& m) {
  return m.timing(clock) ? Number(m.timing(clock)->median_s()) : std::nullopt;
}

template <Number (*rate)(const Measurement&, double)>
Number rate_of(const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  return timing ? rate(m, timing->median_s()) : std::nullopt;
}

Number share_of_peak(const Measurement& m) {
  const Number rate = rate_of<bandwidth_gb_s>(m);
  return rate && m.peak_gb_s ? Number(*rate / *m.peak_gb_s) : std::nullopt;
}

Number spread(const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  return timing ? timing->spread() : std::nullopt;
}

Number deviation(const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  return timing ? timing->deviation() : std::nullopt;
}

std::string percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

const std::vector<Column>& all_columns() {
  static const std::vector<Column> columns = {
      setting_column(Setting::kernel, "Thrust, counting iterator ______"),
      {"Run", "a-student's-file", {}, {}, Qt::AlignLeft},
      setting_column(Setting::op, "histogram"),
      setting_column(Setting::type, "bf16"),
      setting_column(Setting::memory, "managed-prefetch"),
      setting_column(Setting::n, "100000"),
      setting_column(Setting::pattern, "wide-range"),
      setting_column(Setting::seed, ""),
      setting_column(Setting::block, ""),
      setting_column(Setting::offset, ""),
      setting_column(Setting::accumulate, ""),
      setting_column(Setting::cache, ""),
      setting_column(Setting::chunk, ""),
      figure_column("Device time", "", seconds<Clock::device>, format_seconds),
      figure_column("Call time", "", seconds<Clock::call>, format_seconds),
      figure_column("GB/s", "0.0000", rate_of<bandwidth_gb_s>, format_figure),
      figure_column("Of peak", "", share_of_peak, percent),
      {"Check", "unchecked",
       [](const Measurement& m) {
         return m.status == Status::ok && m.cached ? "cached" : std::string(status_word(m));
       },
       [](const Measurement& m) { return static_cast<double>(m.status); }},
      figure_column("Gelem/s", "", rate_of<throughput_gelem_s>, format_figure),
      figure_column("Spread", "", spread, percent),
      figure_column("Deviation", "", deviation, percent),
      figure_column(
          "Error", "0.00e-00", [](const Measurement& m) { return m.rel_error; }, format_figure),
      {"Result", "0000000000.0000000", [](const Measurement& m) { return to_text(m.result); },
       [](const Measurement& m) { return whole_text_as<double>(to_text(m.result)); }},
      {"Note",
       "A note of about this many letters and spaces fits without being cut",
       [](const Measurement& m) { return m.note; },
       {},
       Qt::AlignLeft}};
  return columns;
}

std::string longest(const std::vector<std::string>& texts, size_t most) {
  const auto found = std::ranges::max_element(texts, {}, &std::string::size);
  return found == texts.end() ? "" : found->substr(0, most);
}

Column axis_column(const NamedAxis& axis) {
  Column column{
      .title = axis.name,
      .widest = short_value(longest(axis.values, 24)),
      .text = [name = axis.name](
                  const Measurement& m) { return short_value(value_on(m, name).value_or("")); },
      .axis = axis.name};
  if (axis.numeric) {
    column.side = Qt::AlignRight;
    column.order = [name = axis.name](const Measurement& m) {
      return number_in(value_on(m, name).value_or(""));
    };
  }
  return column;
}

/// Other tools' points lack most figures, and have their own names for the clocks.
void suit_to_imported(std::vector<Column>& columns, std::span<const Source> points,
                      const AxisValues& axes) {
  std::erase_if(columns, [&](const Column& column) {
    return column.title == title_of(Setting::n) ||
           (column.text && std::ranges::all_of(points, [&](const Source& source) {
              return column.text(*source.measurement).empty();
            }));
  });
  columns[0].title = "Benchmark";
  columns[0].widest = longest(axes.values(Setting::kernel), 30);
  columns[0].order = nullptr;
  for (const Clock clock : every<Clock>()) {
    const auto found =
        std::ranges::find(columns, capitalised(id_of(clock)) + " time", &Column::title);
    const std::string_view word = clock_word(*points[0].measurement, clock);
    if (found != columns.end() && std::ranges::all_of(points, [&](const Source& source) {
          return clock_word(*source.measurement, clock) == word;
        })) {
      found->title = capitalised(word) + " time";
    }
  }
}

}  // namespace

std::vector<PointColumn> columns_for(std::span<const Source> points, bool several_runs) {
  const AxisValues axes(points);
  std::vector<Column> columns = all_columns();
  std::erase_if(columns, [&](const Column& column) {
    return (column.needs && !axes.varies(*column.needs)) || (!column.text && !several_runs) ||
           (column.title == "Deviation" && !axes.has_imported());
  });
  if (axes.has_imported() && !axes.has_native()) {
    suit_to_imported(columns, points, axes);
  }
  // Many axes would push the times out of sight, so they come after them.
  constexpr size_t few_axes = 4;
  constexpr size_t most_axes = 64;
  const auto shown_axes = std::span(axes.axes()).first(std::min(axes.axes().size(), most_axes));
  size_t place = several_runs ? 2 : 1;
  if (shown_axes.size() > few_axes) {
    place = std::ranges::find(columns, "Check", &Column::title) - columns.begin() + 1;
  }
  for (const NamedAxis& axis : shown_axes) {
    columns.insert(columns.begin() + static_cast<ptrdiff_t>(place++), axis_column(axis));
  }
  return columns;
}

}  // namespace wf
