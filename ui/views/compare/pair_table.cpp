#include "ui/views/compare/pair_table.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "engine/analysis/comparison_table.hpp"
#include "engine/plot/axis_values.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/units.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/widgets/strings.hpp"
#include "ui/widgets/tables.hpp"

namespace wf {
namespace {

using Number = std::optional<double>;

struct Column {
  std::string title;
  std::function<std::string(const PointPair&)> text;
  std::function<Number(const PointPair&)> order;  // sorted by text where there is none
  Qt::Alignment side = Qt::AlignLeft;
  std::optional<Setting> setting;
};

Column setting_column(Setting setting) {
  return {std::string(title_of(setting)),
          [setting](const PointPair& pair) {
            const Case& point = pair.either().point;
            return setting == Setting::kernel ? kernel_name(point.kernel)
                                              : setting_text(point, setting);
          },
          [setting](const PointPair& pair) {
            return static_cast<double>(rank_of(pair.either().point, setting));
          },
          setting == Setting::n ? Qt::AlignRight : Qt::AlignLeft, setting};
}

Column time_column(const char* title, const Measurement* PointPair::* side) {
  const auto seconds = [side](const PointPair& pair) { return compared_time_s(pair, pair.*side); };
  return {title,
          [seconds](const PointPair& pair) {
            return seconds(pair) ? format_seconds(*seconds(pair)) : "";
          },
          seconds, Qt::AlignRight};
}

bool is_alarming(const PointPair& pair) {
  const Status status = pair.after != nullptr ? pair.after->status : Status::ok;
  return status == Status::wrong || status == Status::failed;
}

/// What most needs a look comes first: faults, then each verdict with its largest change leading.
Number urgency(const PointPair& pair) {
  const double change = pair.ratio ? std::abs(std::log(pair.ratio->value)) : 0;
  return is_alarming(pair) ? -1 : static_cast<double>(pair.verdict) + 0.5 / (1 + change);
}

Number interval_width(const PointPair& pair) {
  const Interval* interval = pair.interval();
  return interval ? Number(interval->high / interval->low) : std::nullopt;
}

const std::vector<Column>& all_columns() {
  static const std::vector<Column> columns = [] {
    std::vector<Column> list;
    for (const Setting setting : every<Setting>()) {
      list.push_back(setting_column(setting));
    }
    list.insert(
        list.end(),
        {{"Axes", [](const PointPair& p) { return axes_of(p); }, {}},
         {"Verdict", [](const PointPair& p) { return std::string(id_of(p.verdict)); }, urgency},
         {"New / old",
          [](const PointPair& p) { return p.ratio ? fmt::format("{:.3f}", p.ratio->value) : ""; },
          [](const PointPair& p) { return p.ratio ? Number(p.ratio->value) : std::nullopt; },
          Qt::AlignRight},
         {"Interval", describe_interval, interval_width, Qt::AlignHCenter},
         time_column("Old", &PointPair::before),
         time_column("New", &PointPair::after),
         {"Clock",
          [](const PointPair& p) {
            return std::string(p.ratio ? clock_word(*p.after, p.ratio->clock) : "");
          },
          {}},
         {"Note", remark_on, {}}});
    return list;
  }();
  return columns;
}

int verdict_column() {
  return static_cast<int>(std::ranges::find(all_columns(), "Verdict", &Column::title) -
                          all_columns().begin());
}

void sort_pairs(std::vector<const PointPair*>& rows, const Column& column, bool descending) {
  struct Key {
    bool blank;
    std::pair<double, std::string> value;
    const PointPair* pair;
  };
  std::vector<Key> keys;
  keys.reserve(rows.size());
  for (const PointPair* pair : rows) {
    std::string text = column.text(*pair);
    const double number = column.order ? column.order(*pair).value_or(0) : 0;
    keys.push_back({text.empty(), {number, std::move(text)}, pair});
  }
  std::ranges::stable_sort(keys, [descending](const Key& a, const Key& b) {
    if (a.blank != b.blank) {
      return b.blank;  // last in either direction
    }
    return descending ? b.value < a.value : a.value < b.value;
  });
  std::ranges::transform(keys, rows.begin(), &Key::pair);
}

PairRows arrange(const Compared& compared, bool matched, int sort_column, bool descending) {
  PairRows result{compared, {}, {}};
  if (!compared.comparison) {
    return result;
  }
  for (const PointPair& pair : compared.comparison->pairs) {
    if (pair.matched() == matched) {
      result.rows.push_back(&pair);
    }
  }
  const std::vector<Setting> telling = telling_settings(*compared.comparison);
  for (int i = 0; i < std::ssize(all_columns()); ++i) {
    const Column& column = all_columns()[i];
    const auto filled = [&](const PointPair* pair) { return !column.text(*pair).empty(); };
    const bool wanted = !column.setting || std::ranges::count(telling, *column.setting) > 0;
    if (&column == &all_columns().back() || (wanted && std::ranges::any_of(result.rows, filled))) {
      result.columns.push_back(i);
    }
  }
  sort_pairs(result.rows, all_columns()[sort_column], descending);
  return result;
}

QVariant colour_of(const PointPair& pair, bool verdict) {
  const Theme& theme = current_theme();
  if (is_alarming(pair) || (verdict && pair.verdict == Verdict::slower)) {
    return theme.danger;
  }
  if (verdict && pair.verdict == Verdict::faster) {
    return theme.accent;
  }
  return pair.matched() && (verdict || !pair.ratio) ? QVariant(theme.muted) : QVariant();
}

QString tip_of(const Compared& compared, const PointPair& pair) {
  QStringList lines;
  for (const auto& [title, run, m] : {std::tuple{"OLD", compared.before.get(), pair.before},
                                      {"NEW", compared.after.get(), pair.after}}) {
    if (m != nullptr) {
      lines << title;
      for (const std::string& line : point_details(*run, *m, false)) {
        lines << shown(line);
      }
    }
  }
  return plain_tip(lines.join('\n'));
}

}  // namespace

void PairModel::set_rows(PairRows rows) {
  beginResetModel();
  rows_ = std::move(rows);
  endResetModel();
}

int PairModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.rows.size());
}

int PairModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || rows_.rows.empty() ? 0 : static_cast<int>(rows_.columns.size());
}

QVariant PairModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const PointPair& pair = *rows_.rows[index.row()];
  const int column = rows_.columns[index.column()];
  if (role == Qt::DisplayRole) {
    return shown(all_columns()[column].text(pair));
  }
  if (role == Qt::DecorationRole && index.column() == 0) {
    return kernel_icon(pair.either().point.kernel);
  }
  if (role == Qt::ForegroundRole) {
    return colour_of(pair, column == verdict_column());
  }
  if (role == Qt::ToolTipRole) {
    return tip_of(rows_.compared, pair);
  }
  return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role)
                                       : QVariant();
}

QVariant PairModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) {
    return {};
  }
  const Column& column = all_columns()[rows_.columns[section]];
  if (role == Qt::DisplayRole) {
    return shown(column.title);
  }
  return role == Qt::TextAlignmentRole ? (column.side | Qt::AlignVCenter).toInt() : QVariant();
}

PairTable::PairTable(Selection& selection, bool matched)
    : selection_(selection),
      matched_(matched),
      sort_column_(verdict_column()),
      background_([this](const QString&) { present({}); }) {
  setObjectName(matched ? "pairs" : "unmatched");
  setAccessibleName(matched ? "Compared points" : "Unmatched points");
  setModel(&model_);
  set_up_rows(*this);
  setIconSize(kernel_icon_size);
  horizontalHeader()->setResizeContentsPrecision(200);
  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &PairTable::sort_by);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    for (const QModelIndex& row : selectionModel()->selectedRows()) {
      const PointPair& pair = *model_.rows().rows[row.row()];
      selection_.select_point(pair.either().point, model_.rows().compared.after.get());
    }
  });
  connect(&selection, &Selection::selected, this, &PairTable::follow_selection);
}

void PairTable::set_compared(Compared compared) {
  compared_ = std::move(compared);
  refresh();
}

void PairTable::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (enter && currentIndex().isValid()) {
    sort_by(currentIndex().column());
    return;
  }
  QTableView::keyPressEvent(event);
}

void PairTable::sort_by(int section) {
  const int column = model_.rows().columns.at(section);
  descending_ = std::exchange(sort_column_, column) == column && !descending_;
  refresh();
}

void PairTable::refresh() {
  background_.run_latest([this, compared = compared_, column = sort_column_, down = descending_] {
    auto rows = std::make_shared<PairRows>(arrange(compared, matched_, column, down));
    return [this, rows] { present(std::move(*rows)); };
  });
}

void PairTable::present(PairRows rows) {
  const int column = currentIndex().column();
  const bool same_pairs = rows.compared.comparison == model_.rows().compared.comparison;
  model_.set_rows(std::move(rows));
  const std::vector<int>& columns = model_.rows().columns;
  for (int i = 0; !same_pairs && i + 1 < model_.columnCount({}); ++i) {
    const int title = fontMetrics().horizontalAdvance(shown(all_columns()[columns[i]].title));
    setColumnWidth(i, std::clamp(std::max(sizeHintForColumn(i) + 14, title + 28), 0, 280));
  }
  horizontalHeader()->setSortIndicator(
      static_cast<int>(std::ranges::find(columns, sort_column_) - columns.begin()),
      descending_ ? Qt::DescendingOrder : Qt::AscendingOrder);
  follow_selection();
  if (same_pairs && column > 0 && currentIndex().isValid()) {
    setCurrentIndex(currentIndex().siblingAtColumn(column));
  }
}

void PairTable::follow_selection() {
  const auto& rows = model_.rows().rows;
  const auto picked = [&](const PointPair* p) { return p->either().point == selection_.point(); };
  if (const auto chosen = selectionModel()->selectedRows();
      !chosen.empty() && picked(rows[chosen.front().row()])) {
    return;
  }
  if (const auto found = std::ranges::find_if(rows, picked); found != rows.end()) {
    selectionModel()->setCurrentIndex(
        model_.index(static_cast<int>(found - rows.begin()), 0),
        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  } else {
    clearSelection();
  }
}

}  // namespace wf
