#pragma once

#include <QWidget>
#include <optional>

#include "ui/picture/export.hpp"

namespace wf {

/// The widget of a view. Run, Export and Copy apply to the one in front.
class Page : public QWidget {
 public:
  /// What is on screen, or nothing if there is nothing to export.
  virtual std::optional<Figure> figure() const { return std::nullopt; }
  /// Enlarges what the page shows, for a projector.
  virtual void set_scale(double scale) = 0;
  /// False while what it shows is behind the session or its controls.
  virtual bool idle() const = 0;

  /// No lesson speaks of a user's kernel, and its source needs the lesson's room.
  virtual bool shows_user_kernel() const { return false; }

  /// A page that takes over the Run command says here what run() does.
  virtual QString run_tip() const { return {}; }
  virtual void run() {}
};

}  // namespace wf
