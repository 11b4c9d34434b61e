#pragma once

#include <QIconEngine>
#include <QPainter>
#include <QPixmap>

namespace wf {

/// An icon that paints itself at any size.
class PaintedIcon : public QIconEngine {
 public:
  // Qt's own version paints over uninitialised memory.
  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }
};

}  // namespace wf
