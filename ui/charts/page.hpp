#pragma once

#include <QJsonObject>
#include <QWidget>
#include <optional>

#include "ui/picture/animation.hpp"
#include "ui/picture/export.hpp"

namespace wf {

/// The widget of a view. Run, Export and Copy apply to the one in front.
class Page : public QWidget {
 public:
  /// What is on screen, or nothing if there is nothing to export.
  virtual std::optional<Figure> figure() const { return std::nullopt; }
  /// All the frames that the page steps through, if it has any.
  virtual std::optional<Animation> animation() const { return std::nullopt; }
  /// The choices made on the page, for a saved sequence. Throws an InputError if they cannot last.
  virtual QJsonObject state() const { return {}; }
  /// Called once the page is in front and its runs are open. Throws an InputError.
  virtual void restore(const QJsonObject& /*state*/) {}
  /// A clicker's step, 1 or -1. False if the page has nothing further in that direction.
  virtual bool advance(int /*direction*/) { return false; }
  /// With no saved sequence, the clicker then goes to the next kernel, if the page shows just one.
  virtual bool next_kernel(int /*direction*/) { return false; }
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
