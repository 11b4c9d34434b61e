#pragma once

#include <QPixmap>
#include <QWidget>
#include <memory>
#include <optional>

#include "ui/charts/painters.hpp"
#include "ui/charts/pointing.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// A chart on screen, with pointing, picking and zooming by mouse and keyboard.
class ChartView : public QWidget {
  Q_OBJECT

 public:
  explicit ChartView(Selection& selection);

  void set_chart(std::shared_ptr<const Chart> chart);
  const Chart& chart() const { return *chart_; }
  Figure figure() const { return chart_figure(chart_, zoom_); }

  /// Lays the chart out first, if it has changed.
  const ChartGeometry& layout_of_chart();

  bool zoomed() const { return !zoom_.empty(); }
  void reset_zoom();
  const Zoom& zoom() const { return zoom_; }
  void set_zoom(Zoom zoom);

  /// Enlarges everything, for a projector. The layout stays in unenlarged units.
  void set_scale(double scale);

  /// What the box beside the pointer says: a heading, then the point's figures.
  QStringList readout() const;

 signals:
  void zoom_changed();
  /// A chart with something in it has reached the screen.
  void painted();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  struct Drag {
    size_t plot;
    QPointF from;
    QPointF to;
    bool pans;
  };

  void redraw();
  std::optional<size_t> plot_at(QPointF at) const;
  void zoom_to(size_t plot, const QRectF& box);
  void zoom_about(size_t plot, QPointF at, double factor);
  void pick(const Target& target);
  void step(int along, int across);
  std::optional<Target> selected() const;
  std::optional<Target> lifted() const;

  Selection& selection_;
  std::shared_ptr<const Chart> chart_ = std::make_shared<const Chart>();
  Zoom zoom_;
  double wanted_scale_ = 1;
  double scale_ = 1;  // less than is wanted, if the rows would not fit

  QPixmap picture_;  // of chart_; pointing paints over it
  const Theme* picture_theme_ = nullptr;
  ChartGeometry geometry_;  // of picture_

  std::optional<QPointF> pointer_;
  std::optional<Drag> drag_;
  bool stepping_ = false;  // the keyboard, not the pointer, says what is lifted
};

}  // namespace wf
