// Paints the description of a chart, for the screen and for every export.
#pragma once

#include <memory>

#include "ui/base/export.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/charts/geometry.hpp"

namespace wf {

ChartGeometry paint_chart(const Canvas& canvas, const QSizeF& size, const Chart& chart,
                          const Zoom& zoom);

Figure chart_figure(std::shared_ptr<const Chart> chart, Zoom zoom = {});

// The parts of paint_chart.

std::vector<PlacedPlot> paint_plots(const Canvas& canvas, const QRectF& box,
                                    const std::vector<Plot>& plots, const Zoom& zoom);
std::vector<PlacedBar> paint_bars(const Canvas& canvas, const QRectF& box,
                                  const std::vector<BarGroup>& groups);
void paint_markers(const Canvas& canvas, const PlacedCurve& curve, double radius);

}  // namespace wf
