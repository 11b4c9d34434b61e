// Finding a chart's curves, dots and bars by place or by case, and lifting them out.
#pragma once

#include <QStringList>
#include <optional>
#include <string>

#include "ui/charts/canvas.hpp"
#include "ui/charts/geometry.hpp"

namespace wf {

/// A bar, a dot, or a curve as a whole. Valid as long as its geometry.
struct Target {
  size_t plot = 0;
  std::optional<size_t> curve;  // the same in every plot
  std::optional<size_t> item;   // the curve's dot; with no curve, the bar
  QPointF at;
  std::string kernel;
  std::string name;
  Source source;  // null for a whole curve
};

std::optional<Target> target_at(const ChartGeometry& geometry, QPointF at);
/// In that run if it has the point, or else in any.
std::optional<Target> target_of(const ChartGeometry& geometry, const Case& point,
                                const Run* run = nullptr);

/// The target so many dots along the curve and so many curves or bars down; the first with none.
std::optional<Target> neighbour(const ChartGeometry& geometry, const std::optional<Target>& from,
                                int along, int down);

/// Marks the selected kernel in the legend, and the selected dot or bar.
void paint_selection(const Canvas& canvas, const ChartGeometry& geometry, const std::string& kernel,
                     const std::optional<Target>& target);

/// Fades every curve but the target's.
void paint_lifted(const Canvas& canvas, const ChartGeometry& geometry, const Target& target);

/// A box of text near `at`, with its first line in bold.
void paint_readout(const Canvas& canvas, const QRectF& bounds, QPointF at,
                   const QStringList& lines);

}  // namespace wf
