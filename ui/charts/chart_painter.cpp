// What stands around every chart: title, origin, key, notes and footer.
#include <algorithm>

#include "ui/base/strings.hpp"
#include "ui/charts/painters.hpp"

namespace wf {
namespace {

QRectF take_top(QRectF& box, double height) {
  const QRectF strip(box.topLeft(), QSizeF(box.width(), height));
  box.setTop(strip.bottom());
  return strip;
}

/// Returns the width that it took.
double paint_origin(const Canvas& canvas, const QRectF& strip, const Chart& chart) {
  if (chart.origin.empty()) {
    return 0;
  }
  const QFont font = figure_font(10, true);
  const QString text = shown(chart.origin).toUpper();
  const double width = text_width(font, text) + 16;
  const QRectF badge(strip.right() - width, strip.top() + 1, width, 18);
  const bool own = std::ranges::all_of(
      chart.runs, [](const RunPtr& run) { return run->origin == Origin::measured; });
  const QColor colour = canvas.theme(own ? Colour{0x00704f, 0x3ddba8} : Colour{0x8a5a00, 0xf5b83d});
  canvas.rounded(badge, 9, blend(canvas.theme.paper, colour, 0.13), Qt::NoPen);
  canvas.text(badge, text, font, colour, Qt::AlignHCenter);
  return width + 10;
}

void paint_heading(const Canvas& canvas, QRectF& box, const Chart& chart) {
  const double room = box.width() - paint_origin(canvas, box, chart);
  const QString title = shown(chart.title);
  QFont font = figure_font(16, true);
  while (font.pixelSize() > 13 && text_width(font, title) > room) {
    font.setPixelSize(font.pixelSize() - 1);
  }
  for (const QString& line : wrapped(font, title, room, 3)) {
    QRectF strip = take_top(box, line_height(font) + 1);
    strip.setWidth(room);
    canvas.text(strip, line, font, canvas.theme.ink);
  }
  font = figure_font(11);
  for (const QString& line : wrapped(font, shown(chart.subtitle), box.width(), 3)) {
    canvas.text(take_top(box, line_height(font) + 1), line, font, canvas.theme.muted);
  }
}

void paint_key(const Canvas& canvas, QRectF& box, const std::vector<Swatch>& key) {
  const QFont font = figure_font(11);
  QRectF strip;
  for (const Swatch& swatch : key) {
    const QString name = shown(swatch.name);
    const double width = 14 + text_width(font, name);
    if (strip.width() < width) {
      strip = take_top(box, 18);
    }
    canvas.rounded({strip.left(), strip.center().y() - 5, 10, 10}, 2, canvas.theme(swatch.colour),
                   Qt::NoPen);
    canvas.text(strip.adjusted(14, 0, 0, 0), name, font, canvas.theme.ink);
    strip.setLeft(strip.left() + width + 14);
  }
}

void paint_footing(const Canvas& canvas, QRectF& box, const Chart& chart) {
  const QFont font = figure_font(10);
  std::vector<std::pair<QString, QColor>> lines;
  const auto add = [&](const std::string& text, const QColor& colour) {
    for (const QString& line : wrapped(font, shown(text), box.width(), 2)) {
      lines.emplace_back(line, colour);
    }
  };
  for (const Note& note : chart.notes) {
    add(note.text, note.alarming ? canvas.theme.danger : canvas.theme.ink);
  }
  add(chart.footer, canvas.theme.muted);
  QRectF footing = box;
  footing.setTop(box.bottom() - static_cast<double>(lines.size()) * line_height(font));
  box.setBottom(footing.top() - 3);
  for (const auto& [line, colour] : lines) {
    canvas.text(take_top(footing, line_height(font)), line, font, colour);
  }
}

}  // namespace

ChartGeometry paint_chart(const Canvas& canvas, const QSizeF& size, const Chart& chart,
                          const Zoom& zoom) {
  canvas.painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  QRectF box = QRectF({}, size).adjusted(14, 8, -14, -6);
  paint_heading(canvas, box, chart);
  paint_key(canvas, box, chart.key);
  paint_footing(canvas, box, chart);
  box.setTop(box.top() + 5);
  if (!chart.blank.empty() || box.width() < 150 || box.height() < 70) {
    canvas.text(box, chart.blank.empty() ? "Too small for the chart." : shown(chart.blank),
                figure_font(13), canvas.theme.muted, Qt::AlignHCenter);
    return {};
  }
  return {paint_plots(canvas, box, chart.plots, zoom), paint_bars(canvas, box, chart.groups)};
}

Figure chart_figure(std::shared_ptr<const Chart> chart, Zoom zoom) {
  const QString title = shown(chart->title);
  return {title,
          [description = std::move(chart), view = std::move(zoom)](
              QPainter& painter, const QSizeF& size, const Theme& theme, const Trim& /*trim*/) {
            paint_chart({painter, theme}, size, *description, view);
          }};
}

}  // namespace wf
