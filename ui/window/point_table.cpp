#include "ui/window/point_table.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include <fmt/core.h>

#include "engine/model/text.hpp"
#include "engine/model/units.hpp"
#include "ui/base/strings.hpp"
#include "ui/base/tables.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/figures/overlay.hpp"
#include "ui/figures/survey.hpp"
#include "ui/figures/wording.hpp"

namespace wf {
namespace {

using Number = std::optional<double>;

struct Column {
  std::string title;
  const char* widest;  // a sample that sets the width
  std::function<std::string(const Measurement&)> text;
  std::function<Number(const Measurement&)> order;  // sorted by text where there is none
  Qt::Alignment side = Qt::AlignHCenter;
  std::optional<Setting> needs;  // shown only if this varies
};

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

template <double (*rate)(const Case&, double)>
Number rate_of(const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  return timing ? Number(rate(m.point, timing->median_s())) : std::nullopt;
}

Number share_of_peak(const Measurement& m) {
  const Number rate = rate_of<bandwidth_gb_s>(m);
  return rate && m.peak_gb_s ? Number(*rate / *m.peak_gb_s) : std::nullopt;
}

Number spread(const Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  return timing ? timing->spread() : std::nullopt;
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
      {"Check", "skipped",
       [](const Measurement& m) {
         return m.status == Status::ok && m.cached ? "cached" : std::string(id_of(m.status));
       },
       [](const Measurement& m) { return static_cast<double>(m.status); }},
      figure_column("Gelem/s", "", rate_of<throughput_gelem_s>, format_figure),
      figure_column("Spread", "", spread, percent),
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

/// Its cells come from a point's run, which no other column knows of.
constexpr int run_column = 1;

std::string cell_text(const PointRows& table, const Source& row, int column) {
  if (column != run_column) {
    return all_columns()[column].text(*row.measurement);
  }
  const auto run = std::ranges::find(table.runs, row.run, &RunPtr::get);
  return table.labels.empty() ? "" : table.labels[run - table.runs.begin()];
}

void sort_rows(PointRows& table, int sort_column, bool descending) {
  const Column& column = all_columns()[sort_column];
  // Blank cells come last in either direction.
  std::vector<std::tuple<bool, double, std::string, size_t>> keys;
  keys.reserve(table.rows.size());
  for (const Source& row : table.rows) {
    const double number = column.order ? column.order(*row.measurement).value_or(NAN) : NAN;
    std::string text = column.order ? "" : cell_text(table, row, sort_column);
    const bool blank = text.empty() && std::isnan(number);
    keys.emplace_back(blank != descending, std::isnan(number) ? 0 : number, std::move(text),
                      keys.size());
  }
  std::ranges::sort(keys);
  if (descending) {
    std::ranges::reverse(keys);
  }
  const std::vector<Source> rows = table.rows;
  std::ranges::transform(keys, table.rows.begin(),
                         [&](const auto& key) { return rows[std::get<3>(key)]; });
}

/// Brings each case's points together, with the cases in the order in which they first appear.
void interleave(std::vector<Source>& rows) {
  std::map<Case, size_t> places;
  std::vector<std::vector<Source>> groups;
  for (const Source& row : rows) {
    const size_t place = places.try_emplace(row.measurement->point, groups.size()).first->second;
    (place < groups.size() ? groups[place] : groups.emplace_back()).push_back(row);
  }
  rows.clear();
  for (const std::vector<Source>& group : groups) {
    rows.insert(rows.end(), group.begin(), group.end());
  }
}

PointRows arrange(const Overlay& overlay, std::optional<int> sort_column, bool descending) {
  PointRows result{
      overlay.runs, label_runs(overlay.runs, overlay.names), {}, points_of(overlay.runs)};
  const Survey survey(result.rows);
  for (int i = 0; i < std::ssize(all_columns()); ++i) {
    if (const auto needs = all_columns()[i].needs; !needs || survey.varies(*needs)) {
      result.columns.push_back(i);
    }
  }
  if (result.labels.empty()) {
    std::erase(result.columns, run_column);
  } else {
    interleave(result.rows);
  }
  if (sort_column) {
    sort_rows(result, *sort_column, descending);
  }
  return result;
}

}  // namespace

void PointModel::set_rows(PointRows rows) {
  beginResetModel();
  rows_ = std::move(rows);
  endResetModel();
}

int PointModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.rows.size());
}

int PointModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.columns.size());
}

QVariant PointModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Source& row = rows_.rows[index.row()];
  const Measurement& m = *row.measurement;
  const Column& column = all_columns()[rows_.columns[index.column()]];
  switch (role) {
    case Qt::DisplayRole:
      return shown(cell_text(rows_, row, rows_.columns[index.column()]));
    case Qt::DecorationRole:
      return index.column() == 0 ? kernel_icon(m.point.kernel) : QVariant();
    case Qt::TextAlignmentRole:
      return (Qt::AlignVCenter | column.side).toInt();
    case Qt::ForegroundRole:
      if (m.status == Status::ok) {
        return {};
      }
      return m.status == Status::skipped ? current_theme().muted : current_theme().danger;
    case Qt::ToolTipRole: {
      QStringList lines;
      for (const std::string& line : point_details(*row.run, m, true)) {
        lines << shown(line);
      }
      return plain_tip(lines.join('\n'));
    }
    default:
      return {};
  }
}

QVariant PointModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Vertical || section < 0 || section >= columnCount({})) {
    return {};
  }
  const Column& column = all_columns()[rows_.columns[section]];
  if (role == Qt::TextAlignmentRole) {
    return (Qt::AlignVCenter | column.side).toInt();
  }
  if (role == Qt::ToolTipRole) {
    return "Click, or press Enter in this column, to sort.\n"
           "Rates go by the device time where a point has one.";
  }
  return role == Qt::DisplayRole ? shown(column.title) : QVariant();
}

PointTable::PointTable(Selection& selection)
    : selection_(selection), background_([this](const QString&) { present({}); }) {
  setAccessibleName("Points");
  setModel(&model_);
  set_up_rows(*this);
  setIconSize(kernel_icon_size);
  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &PointTable::sort_by);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!chosen.empty()) {
              const Source& row = model_.rows().rows[chosen.front().top()];
              selection_.select_point(row.measurement->point, row.run);
            }
          });
  connect(&selection, &Selection::run_changed, this, &PointTable::refresh);
  connect(&selection, &Selection::overlay_changed, this, &PointTable::refresh);
  connect(&selection, &Selection::selected, this, &PointTable::follow_selection);
}

void PointTable::keyPressEvent(QKeyEvent* event) {
  if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) &&
      currentIndex().isValid()) {
    sort_by(currentIndex().column());
  } else {
    QTableView::keyPressEvent(event);
  }
}

void PointTable::sort_by(int section) {
  const int column = model_.rows().columns.at(section);
  descending_ = column == sort_column_ && !descending_;
  sort_column_ = column;
  refresh();
}

void PointTable::refresh() {
  background_.run_latest(
      [this, runs = selection_.overlay(), column = sort_column_, down = descending_] {
        auto rows = std::make_shared<PointRows>(arrange(runs, column, down));
        return [this, rows] { present(std::move(*rows)); };
      });
}

void PointTable::present(PointRows rows) {
  const bool new_columns = rows.columns != model_.rows().columns;
  const int current_column = currentIndex().column();
  const QPoint scroll(horizontalScrollBar()->value(), verticalScrollBar()->value());
  model_.set_rows(std::move(rows));
  const std::vector<int>& columns = model_.rows().columns;
  int sorted = -1;
  for (int i = 0; i < std::ssize(columns); ++i) {
    const Column& column = all_columns()[columns[i]];
    sorted = columns[i] == sort_column_ ? i : sorted;
    if (new_columns) {
      setColumnWidth(i, std::max(fontMetrics().horizontalAdvance(column.widest) + 12,
                                 fontMetrics().horizontalAdvance(shown(column.title)) + 28));
    }
  }
  horizontalHeader()->setSortIndicator(sorted,
                                       descending_ ? Qt::DescendingOrder : Qt::AscendingOrder);
  follow_selection();
  if (currentIndex().isValid() && current_column > 0 && !new_columns) {
    setCurrentIndex(currentIndex().siblingAtColumn(current_column));
  }
  horizontalScrollBar()->setValue(scroll.x());
  verticalScrollBar()->setValue(scroll.y());
}

void PointTable::follow_selection() {
  const auto& rows = model_.rows().rows;
  const bool any_run =
      std::ranges::count(model_.rows().runs, selection_.picked_in(), &RunPtr::get) == 0;
  const auto is_selected = [&](const Source& row) {
    return (any_run || row.run == selection_.picked_in()) &&
           row.measurement->point == selection_.point();
  };
  if (selectionModel()->hasSelection() && currentIndex().isValid() &&
      is_selected(rows[currentIndex().row()])) {
    return;
  }
  const auto found = selection_.point() ? std::ranges::find_if(rows, is_selected) : rows.end();
  if (found == rows.end()) {
    clearSelection();
  } else {
    const int row = static_cast<int>(found - rows.begin());
    selectionModel()->setCurrentIndex(
        model_.index(row, std::max(currentIndex().column(), 0)),
        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  }
}

}  // namespace wf
