#include "ui/tables/point_table.hpp"

#include <algorithm>
#include <map>

#include "engine/core/counters.hpp"
#include "engine/plot/describe.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/plot/wording.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

using Number = std::optional<double>;

/// Blank for a result that is not right, so that no sorting can put it among the winners.
TableColumn figure_column(std::string_view title, Unit unit,
                          const std::function<Number(const Measurement&)>& value) {
  const auto figure = [value](const Source& row) {
    return row.measurement->status == Status::ok ? value(*row.measurement) : std::nullopt;
  };
  return {std::string(title),
          [figure, unit](const Source& row) { return format_value(figure(row), unit); }, figure,
          Qt::AlignRight, unit == Unit::plain ? "0.00e-00" : ""};
}

/// Other tools have their own names for the clocks.
TableColumn time_column(Clock clock, std::span<const Source> points) {
  const auto word_of = [clock](const Source& row) { return clock_word(*row.measurement, clock); };
  const bool agree = !points.empty() &&
                     std::ranges::count(points, word_of(points[0]), word_of) == std::ssize(points);
  return figure_column(capitalised(agree ? word_of(points[0]) : id_of(clock)) + " time",
                       Unit::seconds, [clock](const Measurement& m) {
                         return m.timing(clock) ? Number(m.timing(clock)->median_s())
                                                : std::nullopt;
                       });
}

TableColumn noise_column(const char* title, Number (Timing::*share)() const) {
  return figure_column(title, Unit::percent, [share](const Measurement& m) {
    const auto& timing = m.timing(m.best_clock());
    const Number found = timing ? (*timing.*share)() : std::nullopt;
    return found ? Number(100 * *found) : std::nullopt;
  });
}

std::vector<TableColumn> result_columns(std::span<const Source> points, const AxisValues& axes) {
  std::vector<TableColumn> columns = {time_column(Clock::device, points),
                                      time_column(Clock::call, points)};
  columns.push_back(
      {"Check",
       [](const Source& row) {
         const Measurement& m = *row.measurement;
         return m.status == Status::ok && m.cached ? "cached" : std::string(status_word(m));
       },
       [](const Source& row) { return static_cast<double>(rank_of(row.measurement->status)); },
       Qt::AlignHCenter, "unchecked"});
  const bool has_counters =
      std::ranges::any_of(points, [](const Source& s) { return !s.measurement->counters.empty(); });
  if (has_counters) {
    columns.push_back(
        {.title = "Limited by",
         .text = [](const Source& row) { return std::string(limit_word(*row.measurement)); },
         .widest = "memory-bandwidth"});
  }
  for (const MetricInfo& metric : EnumTable<Metric>::rows) {
    if (metric.of != nullptr && metric.value != Metric::time &&
        (has_counters || !is_counter(metric))) {
      columns.push_back(figure_column(metric.heading, metric.unit, [&metric](const Measurement& m) {
        return metric_of(m, metric.value);
      }));
      columns.back().tip = std::string(metric.title) +
                           (metric.higher_is_better ? "; higher" : "; lower") + " is better.";
      append(columns.back().tip, " ",
             metric.timed ? "Computed from the device time if the point has one." : "");
    }
  }
  columns.push_back(noise_column("Spread", &Timing::spread));
  if (axes.has_imported()) {
    columns.push_back(noise_column("Deviation", &Timing::deviation));
  }
  const auto result = [](const Source& row) { return to_text(row.measurement->result); };
  columns.push_back({"Result", result,
                     [result](const Source& row) { return whole_text_as<double>(result(row)); },
                     Qt::AlignHCenter, "0000000000.0000000"});
  columns.push_back(
      {.title = "Note",
       .text = [](const Source& row) { return row.measurement->note; },
       .widest = "A note of about this many letters and spaces fits without being cut"});
  return columns;
}

/// The width is set by what the axis may hold, so that it stays the same while a run is measured.
TableColumn sized_axis_column(const AxisValues::Entry& entry) {
  TableColumn column = axis_column(entry);
  column.widest = entry.axis.is_count() ? "100000" : "";
  std::vector<std::string_view> values(entry.values.begin(), entry.values.end());
  values = entry.axis.field.choices != nullptr && entry.axis != kernel_axis()
               ? entry.axis.field.choices()
               : values;
  if (!entry.axis.is_count() && !values.empty()) {
    column.widest = entry.axis.shortened(
        std::string(std::ranges::max(values, {}, &std::string_view::size).substr(0, 30)));
  }
  return column;
}

/// With the kernel first.
std::vector<TableColumn> columns_for(const TableRows& table,
                                     const std::vector<std::string>& labels) {
  const AxisValues axes = axis_values(table.rows);
  const bool native = axes.has_native() || !axes.has_imported();
  std::vector<TableColumn> columns = {sized_axis_column(axes.of(kernel_axis()))};
  if (native) {
    columns[0].widest = "Thrust, counting iterator ______";
  } else {
    columns[0].title = "Benchmark";
    columns[0].order = nullptr;
  }
  if (!labels.empty()) {
    columns.push_back(
        {.title = "Run",
         .text =
             [runs = table.runs, labels](const Source& row) {
               return labels[std::ranges::find(runs, row.run, &RunPtr::get) - runs.begin()];
             },
         .widest = "a-student's-file"});
  }
  const auto first_axis = std::ssize(columns);
  for (const AxisValues::Entry& entry : axes.entries().subspan(1)) {
    if (native && !entry.axis.imported && (entry.varies || entry.axis == size_axis())) {
      columns.push_back(sized_axis_column(entry));
    }
  }
  for (TableColumn& column : result_columns(table.rows, axes)) {
    // Other tools' points lack most figures.
    if (native || !std::ranges::all_of(table.rows, &std::string::empty, column.text)) {
      columns.push_back(std::move(column));
    }
  }
  // Many axes would push the times out of sight, so they come after them.
  auto place = axes.imported().size() <= 4
                   ? first_axis
                   : std::ranges::find(columns, "Check", &TableColumn::title) - columns.begin() + 1;
  for (const AxisValues::Entry& entry : at_most(axes.imported(), max_axes)) {
    columns.insert(columns.begin() + place++, sized_axis_column(entry));
  }
  return columns;
}

/// Brings each case's points together, with the cases in the order in which they first appear.
void interleave(std::vector<Source>& rows) {
  std::map<Case, size_t> places;
  std::multimap<size_t, Source> ordered;
  for (const Source& row : rows) {
    ordered.emplace(places.try_emplace(row.measurement->point, places.size()).first->second, row);
  }
  std::ranges::transform(ordered, rows.begin(), [](const auto& entry) { return entry.second; });
}

TableRows arrange_points(const Overlay& overlay) {
  TableRows table{
      .runs = overlay.runs,
      .rows = points_of(overlay.runs),
      .tip = [](const Source& row) { return point_details(*row.run, *row.measurement, true); },
      .colour =
          [](const Source& row, const TableColumn&) {
            const Status status = row.measurement->status;
            const QColor colour = is_fault(status) ? current_theme().danger : current_theme().muted;
            return status == Status::ok ? QVariant() : colour;
          }};
  const std::vector<std::string> labels = label_runs(overlay.runs, overlay.names);
  table.columns = columns_for(table, labels);
  if (!labels.empty()) {
    interleave(table.rows);
  }
  return table;
}

}  // namespace

PointTable::PointTable(Selection& selection) : SortedTable(selection, "") {
  setAccessibleName("Points");
  const auto refresh = [this, &selection] {
    show_rows([overlay = selection.overlay()] { return arrange_points(overlay); });
  };
  connect(&selection, &Selection::run_changed, this, refresh);
  connect(&selection, &Selection::overlay_changed, this, refresh);
}

}  // namespace wf
