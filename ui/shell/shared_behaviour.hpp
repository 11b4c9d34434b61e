#pragma once

#include <QObject>

namespace wf {

class Workspace;

/// What holds for every list and label of a window, so that no view has to see to it:
/// - a tool bar's list opens when its key is pressed, and hands the keyboard to the page when it
///   closes, so that the next arrow key moves in the chart or the trace;
/// - a tool bar that overflows shows an arrow in the theme's colour, as Qt's own is always black;
/// - a label with no tool tip of its own explains the terms in its text.
class SharedBehaviour : public QObject {
 public:
  explicit SharedBehaviour(Workspace& workspace);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool is_bar_list(const QObject* object) const;

  Workspace& workspace_;
};

}  // namespace wf
