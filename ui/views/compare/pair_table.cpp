#include "ui/views/compare/pair_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/analysis/comparison_table.hpp"
#include "engine/plot/wording.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

using Number = std::optional<double>;

TableColumn pair_column(const char* title, const std::function<std::string(const PointPair&)>& text,
                        const std::function<Number(const PointPair&)>& order = {},
                        Qt::Alignment side = Qt::AlignLeft) {
  TableColumn column{title, [text](const Source& row) { return text(*row.pair); }, {}, side};
  if (order) {
    column.order = [order](const Source& row) { return order(*row.pair); };
  }
  return column;
}

TableColumn time_column(const char* title, const Measurement* PointPair::* side) {
  const auto seconds = [side](const PointPair& pair) { return compared_time_s(pair, pair.*side); };
  return pair_column(
      title,
      [seconds](const PointPair& pair) { return format_value(seconds(pair), Unit::seconds); },
      seconds, Qt::AlignRight);
}

bool is_alarming(const PointPair& pair) {
  return pair.after != nullptr && is_fault(pair.after->status);
}

/// What most needs a look comes first: faults, then each verdict with its largest change leading.
Number urgency(const PointPair& pair) {
  const double change = pair.ratio ? std::abs(std::log(pair.ratio->value)) : 0;
  return is_alarming(pair) ? -1 : static_cast<double>(rank_of(pair.verdict)) + 0.5 / (1 + change);
}

Number interval_width(const PointPair& pair) {
  const Interval* interval = pair.interval();
  return interval ? Number(interval->high / interval->low) : std::nullopt;
}

std::vector<TableColumn> pair_columns(const Comparison& comparison, std::span<const Source> rows) {
  std::vector<TableColumn> columns;
  for (const Axis& axis : telling_axes(comparison)) {
    columns.push_back(axis_column({.axis = axis, .numeric = axis.is_count()}));
  }
  columns.insert(
      columns.end(),
      {pair_column("Axes", axes_of),
       pair_column(
           "Verdict", [](const PointPair& p) { return std::string(id_of(p.verdict)); }, urgency),
       pair_column(
           "New / old",
           [](const PointPair& p) { return p.ratio ? fmt::format("{:.3f}", p.ratio->value) : ""; },
           [](const PointPair& p) { return p.ratio ? Number(p.ratio->value) : std::nullopt; },
           Qt::AlignRight),
       pair_column("Interval", describe_interval, interval_width, Qt::AlignHCenter),
       time_column("Old", &PointPair::before), time_column("New", &PointPair::after),
       pair_column("Clock", [](const PointPair& p) {
         return std::string(p.ratio ? clock_word(*p.after, p.ratio->clock) : "");
       })});
  std::erase_if(columns, [&](const TableColumn& column) {
    return std::ranges::all_of(rows, &std::string::empty, column.text);
  });
  if (!rows.empty()) {
    columns.push_back(pair_column("Note", remark_on));
  }
  return columns;
}

QVariant colour_of(const Source& row, const TableColumn& column) {
  const PointPair& pair = *row.pair;
  const bool verdict = column.title == "Verdict";
  const Theme& theme = current_theme();
  if (is_alarming(pair) || (verdict && pair.verdict == Verdict::slower)) {
    return theme.danger;
  }
  if (verdict && pair.verdict == Verdict::faster) {
    return theme.accent;
  }
  return pair.matched() && (verdict || !pair.ratio) ? QVariant(theme.muted) : QVariant();
}

std::vector<std::string> tip_of(const Compared& compared, const PointPair& pair) {
  std::vector<std::string> lines;
  for (const auto& [title, run, m] : {std::tuple{"OLD", compared.before.get(), pair.before},
                                      {"NEW", compared.after.get(), pair.after}}) {
    if (m != nullptr) {
      lines.emplace_back(title);
      std::ranges::move(point_details(*run, *m, false), std::back_inserter(lines));
    }
  }
  return lines;
}

TableRows arrange_pairs(const Compared& compared, bool matched) {
  if (!compared.comparison) {
    return {};
  }
  TableRows table{.runs = {compared.before, compared.after},
                  .comparison = compared.comparison,
                  .tip = [compared](const Source& row) { return tip_of(compared, *row.pair); },
                  .colour = colour_of};
  for (const PointPair& pair : compared.comparison->pairs) {
    if (pair.matched() == matched) {
      table.rows.push_back({compared.after.get(), &pair.either(), &pair});
    }
  }
  table.columns = pair_columns(*compared.comparison, table.rows);
  return table;
}

}  // namespace

PairTable::PairTable(Selection& selection, bool matched)
    : SortedTable(selection, "Verdict"), matched_(matched) {
  setObjectName(matched ? "pairs" : "unmatched");
  setAccessibleName(matched ? "Compared points" : "Unmatched points");
}

void PairTable::set_compared(Compared compared) {
  show_rows(
      [pairs = std::move(compared), matched = matched_] { return arrange_pairs(pairs, matched); });
}

}  // namespace wf
