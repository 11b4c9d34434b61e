#include "ui/charts/pointing.hpp"

#include <QLineF>
#include <algorithm>
#include <cmath>

#include "ui/charts/painters.hpp"

namespace wf {
namespace {

Target bar_target(const ChartGeometry& geometry, size_t index) {
  const auto& [row, bar] = geometry.bars[index];
  return {0,          {},         index, row.center(), bar->source.measurement->point.kernel,
          bar->label, bar->source};
}

Target curve_target(const ChartGeometry& geometry, size_t plot, size_t curve,
                    std::optional<size_t> dot) {
  const PlacedCurve& placed = geometry.plots[plot].curves[curve];
  return {plot,
          curve,
          dot,
          dot ? placed.dots[*dot].at : QPointF(),
          placed.curve->kernel,
          placed.curve->name,
          dot ? placed.dots[*dot].dot->source : Source()};
}

double distance_to(const PlacedCurve& curve, QPointF at) {
  double least = HUGE_VAL;
  for (const QPolygonF& line : curve.lines) {
    for (qsizetype i = 1; i < line.size(); ++i) {
      const QPointF along = line[i] - line[i - 1];
      const double share = QPointF::dotProduct(at - line[i - 1], along) /
                           std::max(QPointF::dotProduct(along, along), 1e-9);
      least =
          std::min(least, QLineF(at, line[i - 1] + along * std::clamp(share, 0.0, 1.0)).length());
    }
  }
  return least;
}

std::optional<size_t> nearest_dot(const PlacedCurve& curve, QPointF at, double y_weight = 1) {
  const auto nearest = std::ranges::min_element(curve.dots, {}, [&](const PlacedDot& dot) {
    return std::hypot(dot.at.x() - at.x(), y_weight * (dot.at.y() - at.y()));
  });
  return curve.dots.empty() ? std::nullopt : std::optional<size_t>(nearest - curve.dots.begin());
}

size_t moved(size_t index, int by, size_t count) {
  return std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(index) + by, 0,
                               static_cast<ptrdiff_t>(count) - 1);
}

/// A null run stands for any.
std::optional<Target> find_target(const ChartGeometry& geometry, const Case& point,
                                  const Run* run) {
  const auto wanted = [&](const Source& source) {
    return source.measurement != nullptr && (run == nullptr || source.run == run) &&
           source.measurement->point == point;
  };
  for (size_t i = 0; i < geometry.bars.size(); ++i) {
    if (wanted(geometry.bars[i].bar->source)) {
      return bar_target(geometry, i);
    }
  }
  for (size_t i = 0; !geometry.plots.empty() && i < geometry.plots[0].curves.size(); ++i) {
    const auto& dots = geometry.plots[0].curves[i].dots;
    const auto found =
        std::ranges::find_if(dots, [&](const PlacedDot& d) { return wanted(d.dot->source); });
    if (found != dots.end()) {
      return curve_target(geometry, 0, i, found - dots.begin());
    }
  }
  return std::nullopt;
}

QColor translucent(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

}  // namespace

std::optional<Target> target_at(const ChartGeometry& geometry, QPointF at) {
  for (size_t i = 0; i < geometry.bars.size(); ++i) {
    if (geometry.bars[i].row.contains(at)) {
      Target target = bar_target(geometry, i);
      target.at.setX(at.x());
      return target;
    }
  }
  std::optional<Target> best;
  double least = 14;
  for (size_t plot = 0; plot < geometry.plots.size(); ++plot) {
    for (size_t i = 0; i < geometry.plots[plot].curves.size(); ++i) {
      const PlacedCurve& curve = geometry.plots[plot].curves[i];
      if (curve.legend.contains(at)) {
        return curve_target(geometry, plot, i, {});
      }
      const auto dot = nearest_dot(curve, at);
      // A dot wins over a line that passes as near.
      const double distance = std::min(dot ? QLineF(at, curve.dots[*dot].at).length() : HUGE_VAL,
                                       distance_to(curve, at) + 4);
      if (distance <= least) {
        least = distance;
        best = curve_target(geometry, plot, i, dot);
      }
    }
  }
  return best;
}

std::optional<Target> target_of(const ChartGeometry& geometry, const Case& point, const Run* run) {
  const auto target = run != nullptr ? find_target(geometry, point, run) : std::nullopt;
  return target ? target : find_target(geometry, point, nullptr);
}

std::optional<Target> neighbour(const ChartGeometry& geometry, const std::optional<Target>& from,
                                int along, int down) {
  if (!geometry.bars.empty()) {
    return bar_target(geometry, from ? moved(*from->item, down + along, geometry.bars.size()) : 0);
  }
  if (geometry.plots.empty()) {
    return std::nullopt;
  }
  const auto& curves = geometry.plots[0].curves;
  std::vector<size_t> order;  // as in the legend
  for (size_t i = 0; i < curves.size(); ++i) {
    if (!curves[i].dots.empty()) {
      order.push_back(i);
    }
  }
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::pair(curves[i].legend.left(), curves[i].legend.top());
  });
  if (order.empty()) {
    return std::nullopt;
  }
  if (!from) {
    return curve_target(geometry, 0, order[0], curves[order[0]].dots.size() - 1);
  }
  const size_t place = std::ranges::find(order, *from->curve) - order.begin();
  const size_t curve = order[moved(place, down, order.size())];
  const size_t dot = curve == from->curve ? *from->item : *nearest_dot(curves[curve], from->at, 0);
  return curve_target(geometry, 0, curve, moved(dot, along, curves[curve].dots.size()));
}

void paint_selection(const Canvas& canvas, const ChartGeometry& geometry, const std::string& kernel,
                     const std::optional<Target>& target) {
  const QColor wash = translucent(canvas.theme.accent, 0.15F);
  for (size_t i = 0; i < geometry.bars.size(); ++i) {
    if (target ? target->item == i : bar_target(geometry, i).kernel == kernel) {
      canvas.rounded(geometry.bars[i].row, 3, wash, Qt::NoPen);
    }
  }
  if (geometry.plots.empty()) {
    return;
  }
  for (const PlacedCurve& curve : geometry.plots[0].curves) {
    if (!kernel.empty() && curve.curve->kernel == kernel) {
      canvas.rounded(curve.legend.adjusted(-3, 0, 3, 0), 3, wash, Qt::NoPen);
    }
  }
  if (target) {
    canvas.rounded({target->at - QPointF(7, 7), QSizeF(14, 14)}, 7, Qt::NoBrush,
                   QPen(canvas.theme.ink, 1.4));
  }
}

void paint_lifted(const Canvas& canvas, const ChartGeometry& geometry, const Target& target) {
  if (!target.curve) {
    canvas.rounded(geometry.bars[*target.item].row, 3, Qt::NoBrush, QPen(canvas.theme.accent, 1));
    return;
  }
  const QColor veil = translucent(canvas.theme.paper, 0.68F);
  for (const PlacedPlot& plot : geometry.plots) {
    canvas.painter.fillRect(plot.area.adjusted(1, -4, 4, -1), veil);
    const PlacedCurve& curve = plot.curves[*target.curve];
    for (const PlacedCurve& other : plot.curves) {
      canvas.painter.fillRect(&other == &curve ? QRectF() : other.legend.adjusted(-2, 0, 2, 0),
                              veil);
    }
    canvas.painter.setPen(canvas.pen(curve.curve->style, 2.6));
    for (const QPolygonF& line : curve.lines) {
      canvas.painter.drawPolyline(line);
    }
    paint_markers(canvas, curve, curve.curve->kind == CurveKind::dots ? 5 : 3.8);
  }
  if (target.item) {
    canvas.rounded({target.at - QPointF(7, 7), QSizeF(14, 14)}, 7, Qt::NoBrush,
                   QPen(canvas.theme.accent, 1.6));
  }
}

void paint_readout(const Canvas& canvas, const QRectF& bounds, QPointF at,
                   const QStringList& lines) {
  constexpr double padding = 8;
  constexpr double offset = 14;
  std::vector<std::pair<QString, QFont>> rows;
  QSizeF size(0, 2 * padding);
  for (const QString& line : lines) {
    const QFont font = figure_font(11, rows.empty());
    for (const QString& row : wrapped(font, line, std::min(400.0, bounds.width() - 30), 4)) {
      rows.emplace_back(row, font);
      size = {std::max(size.width(), text_width(font, row) + 2 * padding),
              size.height() + line_height(font) + 1};
    }
  }
  QRectF box(at + QPointF(offset, offset), size);
  if (box.right() > bounds.right()) {
    box.moveLeft(std::max(at.x() - offset - box.width(), bounds.left()));
  }
  if (box.bottom() > bounds.bottom()) {
    box.moveTop(std::max(at.y() - offset - box.height(), bounds.top()));
  }
  canvas.rounded(box, 5, canvas.theme.panel,
                 QPen(blend(canvas.theme.rule, canvas.theme.muted, 0.3)));
  QRectF strip(box.left() + padding, box.top() + padding, box.width() - 2 * padding, 0);
  for (const auto& [row, font] : rows) {
    strip.setHeight(line_height(font) + 1);
    canvas.text(strip, row, font, canvas.theme.ink);
    strip.translate(0, strip.height());
  }
}

}  // namespace wf
