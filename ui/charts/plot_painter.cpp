// Plots: axes, guides and markers.
#include <algorithm>
#include <cmath>

#include "ui/charts/legend.hpp"
#include "ui/charts/painters.hpp"
#include "ui/charts/plot_area.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double between_plots = 12;
constexpr double title_room = 18;

QFont tick_font() {
  return figure_font(11);
}

double widest(const QFont& font, const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) {
    width = std::max(width, text_width(font, shown(tick.label)));
  }
  return width;
}

/// As many ticks as there is room to label.
std::vector<Tick> x_ticks_for(const PlotAxis& axis, Range range, double width) {
  for (int most = static_cast<int>(width / 40);; --most) {
    std::vector<Tick> found = ticks(axis, range, most);
    double closest = width;
    for (size_t i = 1; i < found.size(); ++i) {
      closest =
          std::min(closest, (found[i].position - found[i - 1].position) / range.span() * width);
    }
    if (most <= 2 || axis.scale == Scale::category || widest(tick_font(), found) + 8 <= closest) {
      return found;
    }
  }
}

void paint_turned(const Canvas& canvas, QPointF origin, double degrees, const QRectF& box,
                  const QString& text, Qt::Alignment side, const QColor& colour) {
  canvas.painter.save();
  canvas.painter.translate(origin);
  canvas.painter.rotate(degrees);
  canvas.text(box, text, tick_font(), colour, side);
  canvas.painter.restore();
}

void paint_plot_heading(const Canvas& canvas, const QRectF& box, const Plot& plot) {
  const QString heading = shown(plot.heading);
  const bool bold = text_width(figure_font(10, true), heading) <= box.width();
  const int size = text_width(figure_font(11, true), heading) <= box.width() ? 11 : 10;
  canvas.text(box, heading, figure_font(size, bold), canvas.theme.ink, Qt::AlignHCenter);
}

PlacedPlot paint_plot(const Canvas& canvas, const QRectF& box, const Plot& plot,
                      const Viewport& view) {
  const QFont font = tick_font();
  const Theme& theme = canvas.theme;
  // A low plot would be left with two ticks.
  const double tick_room = std::clamp(box.height() / 10, 21.0, 32.0);
  const auto y_ticks = ticks(plot.y, view.y, static_cast<int>((box.height() - 40) / tick_room));
  const double heading_room = plot.heading.empty() ? 0 : title_room;
  QRectF area = box.adjusted(title_room + widest(font, y_ticks) + 6, 4 + heading_room, 0, 0);
  paint_plot_heading(canvas, {box.topLeft(), QSizeF(box.width(), heading_room)}, plot);
  area.setWidth(std::max(area.width(), 20.0));
  const auto x_ticks = x_ticks_for(plot.x, view.x, area.width());
  const double label_width = std::min(widest(font, x_ticks), 0.45 * box.height());
  const bool slanted = plot.x.scale == Scale::category &&
                       (label_width + 6) * static_cast<double>(x_ticks.size()) > area.width();
  area.setBottom(box.bottom() - title_room - (slanted ? 0.71 * label_width + 14 : 18));

  PlacedPlot placed = place_plot(plot, area, view);
  paint_plot_area(canvas, placed, x_ticks, y_ticks);
  const QPen axis_pen(blend(theme.rule, theme.muted, 0.5), 1);
  canvas.line(area.bottomLeft(), area.bottomRight(), axis_pen);
  canvas.line(area.bottomLeft(), area.topLeft(), axis_pen);
  for (const Tick& tick : y_ticks) {
    const QRectF label(box.left(), placed.y_at(tick.position) - 7, area.left() - box.left() - 5,
                       14);
    canvas.text(label, shown(tick.label), font, theme.muted, Qt::AlignRight);
  }
  for (const Tick& tick : x_ticks) {
    // The legend, or the next plot, begins just beyond the box.
    const double overhang = slanted ? 0 : text_width(font, shown(tick.label)) / 2;
    const QPointF at(std::min(placed.x_at(tick.position), box.right() + 4 - overhang),
                     area.bottom() + 11);
    paint_turned(canvas, at, slanted ? -45 : 0,
                 slanted ? QRectF(2 - label_width, -7, label_width, 14) : QRectF(-100, -7, 200, 14),
                 shown(tick.label), slanted ? Qt::AlignRight : Qt::AlignHCenter, theme.muted);
  }
  canvas.text({area.left() - 40, box.bottom() - title_room, area.width() + 80, title_room},
              shown(plot.x.title), font, theme.ink, Qt::AlignHCenter);
  paint_turned(canvas, {box.left() + 6, area.center().y()}, -90,
               {-box.height() / 2, -7, box.height(), 14}, shown(plot.y.title), Qt::AlignHCenter,
               theme.ink);
  paint_guides(canvas, plot, placed);
  for (const PlacedCurve& curve : placed.curves) {
    const double joined = placed.curves.size() > 10 ? 2.7 : 3.2;
    const double radius = curve.curve->kind == CurveKind::dots ? 4.5 : joined;
    paint_markers(canvas, curve, radius * mark_scale(area));
  }
  return placed;
}

}  // namespace

void paint_markers(const Canvas& canvas, const PlacedCurve& curve, double radius) {
  for (const QLineF& whisker : curve.whiskers) {
    canvas.line(whisker.p1(), whisker.p2(),
                QPen(blend(canvas.theme.paper, canvas.theme(curve.curve->style.colour), 0.6), 1));
  }
  const PlacedDot* last = nullptr;
  for (const PlacedDot& placed : curve.dots) {
    const auto& [at, dot] = placed;
    const bool crowded = last != nullptr && last->dot->kind == dot->kind &&
                         curve.curve->kind == CurveKind::line &&
                         at.x() - last->at.x() < (curve.dots.size() > 32 ? 9 : 2.5) * radius;
    if (crowded || (dot->drawn() && curve.curve->kind == CurveKind::level)) {
      continue;
    }
    last = &placed;
    const CurveStyle style = curve.curve->kernel_markers
                                 ? kernel_style(dot->source.measurement->point.kernel)
                                 : curve.curve->style;
    if (dot->kind == DotKind::wrong) {
      const QPen pen(canvas.theme.danger, 1.8);
      canvas.line(at + QPointF(-4, -4), at + QPointF(4, 4), pen);
      canvas.line(at + QPointF(-4, 4), at + QPointF(4, -4), pen);
    } else if (dot->kind == DotKind::missing) {
      canvas.line(at + QPointF(-3, -4), at + QPointF(3, -4), QPen(canvas.theme(style.colour), 1.8));
    } else {
      canvas.marker(at, style, radius, dot->kind == DotKind::cached || dot->unsure);
    }
  }
}

double plots_height(const std::vector<Plot>& plots, double width) {
  if (plots.empty()) {
    return 0;
  }
  const auto curves = static_cast<double>(plots.front().curves.size());
  // Slanted names take room, and many curves need more of it to stay apart.
  const double extra = (plots.front().x.scale == Scale::category ? 40 : 0) + (curves > 10 ? 30 : 0);
  const double height = is_narrow(width) ? (0.6 * width + extra) * static_cast<double>(plots.size())
                                         : std::max(0.45 * width + extra, 230.0);
  const double beside = std::max(height, 13.5 * curves);
  const Legend legend(plots.front(), {width, beside}, -beside);
  return legend.below() ? height + legend.room().bottom() : beside;
}

std::vector<PlacedPlot> paint_plots(const Canvas& canvas, const QRectF& box,
                                    const std::vector<Plot>& plots, const Zoom& zoom) {
  std::vector<PlacedPlot> placed;
  if (plots.empty()) {
    return placed;
  }
  constexpr double least_plot_height = 125;
  const auto count = static_cast<double>(plots.size());
  const bool stacked = is_narrow(box.width()) && box.height() > count * (least_plot_height + 30);
  const Legend legend(plots.front(), box.size(), least_plot_height * (stacked ? count : 1));
  QRectF panel = box - legend.room();
  QPointF stride;
  if (stacked) {
    stride.setY((panel.height() + between_plots / 2) / count);
    panel.setHeight(stride.y() - between_plots / 2);
  } else {
    stride.setX((panel.width() + between_plots) / count);
    panel.setWidth(stride.x() - between_plots);
  }
  for (size_t i = 0; i < plots.size(); ++i, panel.translate(stride)) {
    const bool zoomed = i < zoom.size() && zoom[i];
    placed.push_back(paint_plot(canvas, panel, plots[i], zoomed ? *zoom[i] : whole_view(plots, i)));
  }
  legend.paint(canvas, box, placed.front());
  return placed;
}

}  // namespace wf
