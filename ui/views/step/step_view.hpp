#pragma once

#include <QAbstractScrollArea>

#include "ui/views/step/picture.hpp"

namespace wf {

/// Shows one kernel's picture, and lets the user zoom into it and pick a value.
class StepView : public QAbstractScrollArea {
 public:
  StepView();

  const stepping::Picture& picture() const { return picture_; }
  /// Where a cell is in the viewport.
  QRectF place_of(stepping::CellRef cell) const;

  void show_message(const QString& message);
  /// Scrolls to the level that is at work.
  void show_frame(const stepping::TimelinePtr& timeline, size_t frame, bool whole);

  /// Enlarges everything, for a projector.
  void set_scale(double scale);
  void show_all_lanes(bool all);
  /// Widens the columns by that factor; 0 fits them to the view again.
  void zoom_by(double factor);
  /// Moves the pick by cells and strips. With none yet, it starts on the newest value.
  void move_pick(int cells, int strips);
  void pick(std::optional<stepping::CellRef> cell);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  QPointF scroll() const;
  std::optional<stepping::CellRef> cell_under(QPointF position) const;
  void lay_out();
  void reveal(const QRectF& box, bool sideways_too);

  stepping::Picture picture_;
  stepping::PictureLayout layout_;
  double wanted_scale_ = 1;
  double scale_ = 1;
  double zoom_ = 1;
  bool all_lanes_ = false;
};

}  // namespace wf
