#pragma once

#include <QComboBox>
#include <QStringList>
#include <functional>

namespace wf {

/// A drop-down list of which one or several items are chosen. Picking an item chooses it alone;
/// its check box, or Space, adds or removes it and leaves the list open.
class ChoiceBox : public QComboBox {
 public:
  /// `edited` is called when the user has changed the choice.
  ChoiceBox(const QStringList& ids, std::function<void()> edited);

  /// Separated by commas, as options spell it.
  QString chosen() const;
  void choose(const QString& ids);
  /// With a reason, the item can be removed but not chosen.
  void describe_item(int row, const QString& tip, const QString& why_not);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool checked(int row) const;
  void toggle(int row);

  std::function<void()> edited_;
};

}  // namespace wf
