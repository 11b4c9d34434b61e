// Where a chart's parts lie once it is laid out: what is painted, and what the pointer can hit.
#pragma once

#include <QLineF>
#include <QPolygonF>
#include <QRectF>
#include <optional>
#include <vector>

#include "engine/plot/chart.hpp"

namespace wf {

/// The part of a plot that is in view, in axis positions.
struct Viewport {
  Range x;
  Range y;

  bool operator==(const Viewport&) const = default;
};

/// For each plot, what it is zoomed to. Plots beyond its end show everything.
using Zoom = std::vector<std::optional<Viewport>>;

struct PlacedDot {
  QPointF at;
  const Dot* dot;
};

struct Band {
  QPolygonF upper;
  QPolygonF lower;
};

/// All of it is finite and inside the plot's area, and no finer than can be seen.
struct PlacedCurve {
  const Curve* curve = nullptr;
  std::vector<QPolygonF> lines;  // a gap starts another
  std::vector<Band> bands;
  std::vector<QLineF> whiskers;
  std::vector<PlacedDot> dots;
  QRectF legend;
};

struct PlacedPlot {
  QRectF area;
  Viewport view;
  std::vector<PlacedCurve> curves;

  double x_at(double position) const {
    return area.left() + view.x.fraction(position) * area.width();
  }
  double y_at(double position) const {
    return area.bottom() - view.y.fraction(position) * area.height();
  }
};

struct PlacedBar {
  QRectF row;
  const Bar* bar;
};

/// Points into the Chart that it was made from.
struct ChartGeometry {
  std::vector<PlacedPlot> plots;
  std::vector<PlacedBar> bars;
};

/// The part of a segment that is inside the box.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& box);

/// Shows every dot and the guides that are near. All plots have the first one's y range.
Viewport whole_view(const std::vector<Plot>& plots, size_t index);

PlacedPlot place_plot(const Plot& plot, const QRectF& area, const Viewport& view);

/// Moves rows of that height apart, as little as it can, until none overlaps or leaves the span.
/// `wanted` holds their centres in rising order.
std::vector<double> spread_rows(const std::vector<double>& wanted, double height, Range span);

}  // namespace wf
