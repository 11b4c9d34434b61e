#pragma once

#include <span>

#include "ui/charts/canvas.hpp"
#include "ui/charts/geometry.hpp"

namespace wf {

/// Lines and markers are finer in a small plot.
inline double mark_scale(const QRectF& area) {
  return area.width() < 330 ? 0.8 : 1;
}

/// Paints a plot's grid, bands and lines through Qt Charts.
void paint_plot_area(const Canvas& canvas, const PlacedPlot& plot, std::span<const Tick> x_ticks,
                     std::span<const Tick> y_ticks);

}  // namespace wf
