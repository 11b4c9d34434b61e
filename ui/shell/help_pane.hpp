#pragma once

#include <QDockWidget>

class QComboBox;
class QLineEdit;

namespace wf {

class ManualBrowser;

/// The pages of docs/, which are compiled into the program, beside whatever the user is doing.
class HelpPane : public QDockWidget {
 public:
  HelpPane();

  /// As in "window.md#keys". Gives the text the keyboard.
  void show_page(const QString& link);

 private:
  void find_next();

  QComboBox* pages_ = nullptr;
  QLineEdit* search_ = nullptr;
  ManualBrowser* text_;
};

}  // namespace wf
