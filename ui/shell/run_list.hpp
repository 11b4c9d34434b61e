#pragma once

#include <QListView>
#include <functional>

namespace wf {

class RunStore;
class Session;

/// The open runs. The selected row is the one on screen, and the ticked ones are drawn with it.
class RunList : public QListView {
 public:
  /// `repeat` loads the settings of the run on screen.
  RunList(Session& session, const std::function<void()>& repeat);

  /// Asks first if that would lose measurements.
  void close_current();

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool edit(const QModelIndex& index, EditTrigger trigger, QEvent* event) override;
  QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                       const QEvent* event) const override;

 private:
  void toggle(const QModelIndex& index);
  bool on_box(const QMouseEvent& event) const;
  void fit_rows();
  void follow_store();

  RunStore& store_;
  bool pressed_box_ = false;
};

}  // namespace wf
