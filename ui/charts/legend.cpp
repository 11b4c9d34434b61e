#include "ui/charts/legend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double sample_width = 26;
constexpr double gap = 12;
constexpr double gap_above = 3;

/// With its sample and the gap before it.
double entry_width(const QFont& font, const Curve& curve) {
  return gap + sample_width + 6 + text_width(font, shown(curve.name).left(200));
}

double sum(const std::vector<double>& widths) {
  return std::accumulate(widths.begin(), widths.end(), 0.0);
}

double end_of(const PlacedCurve& curve, const PlacedPlot& plot) {
  const auto dots = std::views::reverse(curve.dots);
  const auto last = std::ranges::find_if(dots, &Dot::drawn, &PlacedDot::dot);
  return last == dots.end() ? plot.area.bottom() : last->at.y();
}

}  // namespace

Legend::Legend(const Plot& plot, const QSizeF& box, double least_height) {
  if (std::ranges::all_of(plot.curves, &Curve::kernel_markers)) {
    columns_ = {gap};
  } else if (!lay_out_beside(plot, box) || is_narrow(box.width())) {
    lay_out_below(plot, box.width());
    if (box.height() - room().bottom() < least_height) {
      lay_out_beside(plot, box);
    }
  }
}

bool Legend::lay_out_beside(const Plot& plot, const QSizeF& box) {
  constexpr double least_row = 11;
  const auto count = static_cast<double>(plot.curves.size());
  const double columns = std::ceil(count * least_row / box.height());
  below_ = false;
  rows_ = static_cast<size_t>(std::ceil(count / columns));
  row_height_ = std::min(17.0, box.height() / static_cast<double>(rows_));
  const double most = box.width() * (columns > 1 ? 0.6 : 0.4) / columns;
  double width = 0;
  for (int pixels = std::clamp(static_cast<int>(row_height_) - 2, 9, 12); pixels >= 9; --pixels) {
    font_ = figure_font(pixels);
    width = 0;
    for (const Curve& curve : plot.curves) {
      width = std::max(width, entry_width(font_, curve));
    }
    if (width <= most * (pixels > 10 ? 0.8 : 1)) {
      break;
    }
  }
  columns_.assign(static_cast<size_t>(columns), std::min(width, 1.25 * most));
  return width <= most;
}

void Legend::lay_out_below(const Plot& plot, double width) {
  below_ = true;
  font_ = figure_font(10);
  row_height_ = 12.5;
  const size_t count = plot.curves.size();
  std::vector<double> entries(count);
  std::ranges::transform(plot.curves, entries.begin(),
                         [&](const Curve& curve) { return entry_width(font_, curve); });
  for (rows_ = 1;; ++rows_) {
    columns_.assign((count + rows_ - 1) / rows_, 0);
    for (size_t i = 0; i < count; ++i) {
      columns_[i / rows_] = std::max(columns_[i / rows_], std::min(entries[i], width + gap));
    }
    // The first column needs no gap.
    if (sum(columns_) <= width + gap || rows_ >= count) {
      return;
    }
  }
}

QMarginsF Legend::room() const {
  return below_ ? QMarginsF(0, 0, gap, static_cast<double>(rows_) * row_height_ + gap_above)
                : QMarginsF(0, 0, sum(columns_), 0);
}

void Legend::paint(const Canvas& canvas, const QRectF& box, PlacedPlot& plot) const {
  std::vector<PlacedCurve*> order;
  for (PlacedCurve& curve : plot.curves) {
    if (!curve.curve->kernel_markers) {
      order.push_back(&curve);
    }
  }
  // Beside the plot, each name is as near as it can be to the height at which its curve ends.
  const auto end = [&](const PlacedCurve* curve) { return end_of(*curve, plot); };
  std::vector<double> centres(order.size());
  QPointF corner(box.center().x() - (sum(columns_) + gap) / 2,
                 box.bottom() - room().bottom() + gap_above);
  if (!below_) {
    std::ranges::stable_sort(order, {}, end);
    std::ranges::transform(order, centres.begin(), end);
    centres = spread_rows(centres, row_height_, {box.top(), box.bottom()});
    corner = {box.right() - room().right(), box.top()};
  }
  for (size_t i = 0; i < order.size(); ++i) {
    const size_t column = i / rows_;
    const double left = std::accumulate(columns_.data(), columns_.data() + column, corner.x());
    const double top = below_ || columns_.size() > 1
                           ? corner.y() + static_cast<double>(i % rows_) * row_height_
                           : centres[i] - row_height_ / 2;
    const QRectF row(left + gap, top, columns_[column] - gap, row_height_);
    const Curve& curve = *order[i]->curve;
    order[i]->legend = row;
    canvas.sample({row.topLeft(), QSizeF(sample_width, row.height())}, curve.style,
                  curve.kind != CurveKind::dots);
    canvas.text(row.adjusted(sample_width + 5, 0, 0, 0), shown(curve.name), font_,
                canvas.theme.ink);
  }
}

}  // namespace wf
