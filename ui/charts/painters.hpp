// Paints the description of a chart, for the screen and for every export.
#pragma once

#include <memory>

#include "ui/charts/canvas.hpp"
#include "ui/charts/geometry.hpp"
#include "ui/picture/export.hpp"

namespace wf {

/// An export has the method in its footer, and room for all of every note.
enum class Medium { screen, exported };

/// In an export, throws an InputError if there is no room for the chart.
ChartGeometry paint_chart(const Canvas& canvas, const QSizeF& size, const Chart& chart,
                          const Zoom& zoom, Medium medium = Medium::screen);

Figure chart_figure(std::shared_ptr<const Chart> chart, const Zoom& zoom = {});

// The parts of paint_chart.

/// A column of a paper, where things go below each other rather than side by side.
inline bool is_narrow(double width) {
  return width < 470;
}

/// The heights that suit a width.
double chart_height(const Chart& chart, double width);
double plots_height(const std::vector<Plot>& plots, double width);
double bars_height(const std::vector<BarGroup>& groups, double width);
double heat_map_height(const std::optional<HeatMap>& map);
/// Whether every row and every column of figures can be read in a box of that size.
bool bars_fit(const std::vector<BarGroup>& groups, const QSizeF& box);
/// How many times that size a chart needs, so that large type costs it none of its figures.
double growth_to_fit(const Chart& chart, const QSizeF& size, Medium medium);

std::vector<PlacedPlot> paint_plots(const Canvas& canvas, const QRectF& box,
                                    const std::vector<Plot>& plots, const Zoom& zoom);
std::vector<PlacedBar> paint_bars(const Canvas& canvas, const QRectF& box,
                                  const std::vector<BarGroup>& groups);
std::vector<PlacedBar> paint_heat_map(const Canvas& canvas, const QRectF& box, const HeatMap& map);

/// The lines for peaks and cache sizes, each with its label where that covers nothing.
void paint_guides(const Canvas& canvas, const Plot& plot, const PlacedPlot& placed);
void paint_markers(const Canvas& canvas, const PlacedCurve& curve, double radius);

}  // namespace wf
