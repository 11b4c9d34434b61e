#pragma once

#include <QPaintEngine>
#include <QPainterPath>

#include <gtest/gtest.h>

#include "ui/picture/fonts.hpp"
#include "ui/picture/picture_settings.hpp"

namespace wf {

/// A device that notes where each piece of text and each line lands, and the strokes of the
/// legend's samples.
class Notary : public QPaintDevice, private QPaintEngine {
 public:
  struct Text {
    QString text;
    QPolygonF place;  // from the baseline to the top of a capital
    int size;
  };

  Notary(const Figure& figure, const PictureSettings& settings)
      : QPaintEngine(AllFeatures),
        sheet(lay_out_sheet(figure, settings)),
        grid_(settings.colours().grid) {
    const ExportFont font(settings);
    QPainter target(this);
    figure.paint(target, sheet.units, settings.colours(), settings.trim);
  }

  Sheet sheet;
  std::vector<Text> texts;
  std::vector<QLineF> strokes;                           // but for the faint ones of the grid
  std::vector<std::pair<QList<qreal>, QSizeF>> samples;  // the dashes, and the marker's extent

 private:
  QPaintEngine* paintEngine() const override { return const_cast<Notary*>(this); }
  int metric(PaintDeviceMetric which) const override {
    if (which == PdmWidth || which == PdmHeight) {
      return 4000;
    }
    if (which >= PdmDpiX && which <= PdmPhysicalDpiY) {
      return 96;
    }
    if (which == PdmDevicePixelRatio) {
      return 1;
    }
    return which > PdmDevicePixelRatio ? QPaintDevice::metric(which) : 32;
  }
  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }
  void updateState(const QPaintEngineState& /*state*/) override {}
  void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/,
                  const QRectF& /*from*/) override {
    ADD_FAILURE() << "a bitmap was drawn";
  }
  void drawPath(const QPainterPath& path) override {
    note_marker(path.boundingRect());
    for (const QPolygonF& line : path.toSubpathPolygons()) {
      note_strokes(line);
    }
  }
  void note_strokes(const QPolygonF& line) {
    const QPen& pen = painter()->pen();
    for (qsizetype i = 1; pen.style() != Qt::NoPen && pen.color() != grid_ && i < line.size();
         ++i) {
      strokes.push_back(painter()->transform().map(QLineF(line[i - 1], line[i])));
    }
  }
  using QPaintEngine::drawLines;
  using QPaintEngine::drawPolygon;
  void drawPolygon(const QPointF* points, int count, PolygonDrawMode /*mode*/) override {
    note_marker(QPolygonF(QList(points, points + count)).boundingRect());
    note_strokes(QList(points, points + count));
  }
  void drawLines(const QLineF* lines, int /*count*/) override {
    constexpr double sample_width = 26;
    note_strokes(QList{lines->p1(), lines->p2()});
    if (std::abs(lines->dx() - sample_width) < 1e-6 && lines->dy() == 0) {
      samples.emplace_back(painter()->pen().dashPattern(), QSizeF());
    }
  }
  void note_marker(const QRectF& box) {
    if (!samples.empty() && !samples.back().second.isValid()) {
      samples.back().second = box.size();
    }
  }
  void drawTextItem(const QPointF& at, const QTextItem& item) override {
    const int size = item.font().pixelSize();
    const QRectF box(at.x() + 0.3, at.y() - 0.72 * size, item.width() - 0.6, 0.72 * size);
    texts.push_back({item.text(), painter()->transform().map(QPolygonF(box)), size});
  }

  QColor grid_;
};

}  // namespace wf
