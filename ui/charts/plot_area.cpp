// The one file that names Qt Charts' types. It is given linear axes, fixed ranges and finite
// points only, since its log axes crash on infinities and drop a series for one zero. It gets no
// text either: it would cut labels short and read names as HTML.
#include "ui/charts/plot_area.hpp"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>

namespace wf {
namespace {

/// A category axis, as it is the only kind that puts grid lines where it is told to.
QCategoryAxis* grid_axis(const Theme& theme, Range range, std::span<const Tick> ticks) {
  auto* axis = new QCategoryAxis;
  axis->setRange(0, 1);
  axis->setStartValue(-1);
  for (const Tick& tick : ticks) {
    axis->append(QString::number(axis->count()), range.fraction(tick.position));
  }
  axis->setLabelsVisible(false);
  axis->setLineVisible(false);
  axis->setGridLinePen(QPen(theme.grid, 1));
  return axis;
}

class Builder {
 public:
  Builder(QChart& chart, const QRectF& area) : chart_(chart), area_(area) {}

  void add_line(const QPolygonF& line, const QPen& pen) {
    QLineSeries* series = series_of(line);
    series->setPen(pen);
    add(series);
  }

  void add_band(const Band& band, QColor colour) {
    auto* series = new QAreaSeries(series_of(band.upper), series_of(band.lower));
    series->upperSeries()->setParent(series);
    series->lowerSeries()->setParent(series);
    colour.setAlphaF(0.18F);
    series->setBrush(colour);
    series->setPen(Qt::NoPen);
    add(series);
  }

 private:
  QLineSeries* series_of(QPolygonF points) const {
    for (QPointF& point : points) {
      point = {(point.x() - area_.left()) / area_.width(),
               (area_.bottom() - point.y()) / area_.height()};
    }
    auto* series = new QLineSeries;
    series->replace(points);
    return series;
  }

  void add(QAbstractSeries* series) {
    chart_.addSeries(series);
    for (QAbstractAxis* axis : chart_.axes()) {
      series->attachAxis(axis);
    }
  }

  QChart& chart_;
  QRectF area_;
};

}  // namespace

void paint_plot_area(const Canvas& canvas, const PlacedPlot& plot, std::span<const Tick> x_ticks,
                     std::span<const Tick> y_ticks) {
  // Every series has a cost, and a run with very many gaps could ask for thousands.
  constexpr size_t most_series = 80;
  constexpr double margin = 40;
  QGraphicsScene scene;
  scene.setItemIndexMethod(QGraphicsScene::NoIndex);
  auto* chart = new QChart;
  scene.addItem(chart);
  chart->legend()->hide();
  chart->setBackgroundVisible(false);
  chart->setMargins({});
  chart->addAxis(grid_axis(canvas.theme, plot.view.x, x_ticks), Qt::AlignBottom);
  chart->addAxis(grid_axis(canvas.theme, plot.view.y, y_ticks), Qt::AlignLeft);

  // Grid lines ignore setPlotArea, so the chart grows by whatever its layout takes.
  chart->resize(plot.area.size() + QSizeF(2 * margin, 2 * margin));
  chart->layout()->activate();
  chart->resize(chart->size() + plot.area.size() - chart->plotArea().size());
  chart->layout()->activate();

  Builder builder(*chart, plot.area);
  const double width =
      (plot.curves.size() > 10 ? 1.5 : 1.9) * mark_scale(plot.area) * (canvas.theme.grey ? 0.8 : 1);
  size_t series = 0;
  std::vector<std::pair<const QPolygonF*, QPen>> rest;
  for (const PlacedCurve& curve : plot.curves) {
    const QPen pen = canvas.pen(curve.curve->style, width);
    for (const Band& band : curve.bands) {
      if (++series <= most_series) {
        builder.add_band(band, pen.color());
      }
    }
    for (const QPolygonF& line : curve.lines) {
      if (++series <= most_series) {
        builder.add_line(line, pen);
      } else {
        rest.emplace_back(&line, pen);
      }
    }
  }

  const QMarginsF around(margin, margin, margin, margin);
  canvas.painter.setBrush(Qt::NoBrush);  // a dashed series would be filled with it
  scene.render(&canvas.painter, plot.area + around, chart->plotArea() + around,
               Qt::IgnoreAspectRatio);
  for (const auto& [line, pen] : rest) {
    canvas.painter.setPen(pen);
    canvas.painter.drawPolyline(*line);
  }
}

}  // namespace wf
