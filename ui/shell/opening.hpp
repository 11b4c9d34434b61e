#pragma once

#include <QObject>
#include <QStringList>

class QMenu;

namespace wf {

class Session;

/// The ways into the window besides the Open dialog: files dropped on it, and the recent list.
class Opening : public QObject {
 public:
  Opening(QWidget& window, Session& session);

  void add_recent_menu(QMenu& file);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void open_recent(const QString& path);
  void remember(const QString& path);
  void fill(QMenu& menu);

  Session& session_;
  QStringList& recent_;
};

}  // namespace wf
