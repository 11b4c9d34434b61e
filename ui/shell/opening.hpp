#pragma once

#include <QObject>
#include <QStringList>

class QMenu;

namespace wf {

class RunStore;

/// The ways into the window besides the Open dialog: files dropped on it, and the recent list.
class Opening : public QObject {
  Q_OBJECT

 public:
  /// `recent` holds paths, newest first, and follows what is opened and saved.
  Opening(QWidget& window, RunStore& store, QStringList& recent);

  void add_recent_menu(QMenu& file);

 signals:
  void problem(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void open_dropped(const QStringList& paths);
  void open_recent(const QString& path);
  void remember(const QString& path);
  void fill(QMenu& menu);

  RunStore& store_;
  QStringList& recent_;
};

}  // namespace wf
