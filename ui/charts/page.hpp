#pragma once

#include <QWidget>
#include <optional>

#include "ui/picture/export.hpp"

namespace wf {

/// A tab of the window. Export and Copy take the figure of the one in front.
class Page : public QWidget {
 public:
  using QWidget::QWidget;

  /// What is on screen, or nothing if there is nothing to export.
  virtual std::optional<Figure> figure() const = 0;

  /// False gives the page the room of the table of points.
  virtual bool wants_table() const { return true; }
  /// False gives it the room of the sweep's settings and the experiment's text.
  virtual bool wants_setup() const { return true; }

  /// Enlarges what the page shows, for a projector.
  virtual void set_scale(double /*scale*/) {}
};

}  // namespace wf
