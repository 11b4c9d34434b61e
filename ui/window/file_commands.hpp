#pragma once

#include <QObject>
#include <QStringList>
#include <functional>
#include <optional>

#include "ui/base/background.hpp"
#include "ui/base/export.hpp"
#include "ui/base/selection.hpp"

namespace wf {

class RunStore;

/// Open, Save, Export and Copy: asks for a name, and has the work done off the UI thread.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  /// `folder` is where dialogs start, and follows the user's choices.
  FileCommands(QWidget& window, const Selection& selection, RunStore& store, QString& folder);

  void open_runs();
  void save_run();
  void export_table();
  /// Starts with the format of that ending chosen.
  void export_figure(const std::optional<Figure>& figure, const QString& ending);
  void copy_figure(const std::optional<Figure>& figure);

  bool busy() const { return background_.busy(); }
  void finish() { background_.finish(); }

 signals:
  void done(const QString& text);
  void problem(const QString& text);

 private:
  void ask_where(const QString& title, const QStringList& filters, const QString& ending,
                 const std::function<void(const std::string&)>& write);
  void save_as(const QString& title, const QString& filter, const QString& ending);

  QWidget& window_;
  const Selection& selection_;
  RunStore& store_;
  QString& folder_;
  Background background_;
};

}  // namespace wf
