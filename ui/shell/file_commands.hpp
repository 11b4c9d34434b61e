#pragma once

#include <QObject>
#include <QStringList>
#include <functional>
#include <optional>

#include "ui/picture/animation.hpp"
#include "ui/picture/export.hpp"
#include "ui/session/background.hpp"
#include "ui/session/session.hpp"

namespace wf {

class ExportDialog;
class Report;

/// Open, Save, Export and Copy: asks for a name, and has the work done off the UI thread.
class FileCommands : public QObject {
 public:
  FileCommands(QWidget& window, Session& session);

  void open_runs();
  void save_run();
  void export_table();
  /// Opens the export dialog.
  void design_figure(const std::optional<Figure>& figure);
  void export_report();
  /// As it is on screen. Starts with the format of that ending chosen.
  void export_figure(const std::optional<Figure>& figure, const QString& ending);
  void copy_figure(const std::optional<Figure>& figure);
  /// As "gif", "pdf" or "png".
  void export_animation(const std::optional<Animation>& animation, const QString& ending);
  /// Asks for a sequence to open, or for the name of a new one.
  void choose_sequence(bool is_new, const std::function<void(const QString&)>& use);

  bool busy() const { return background_.busy(); }
  void finish() { background_.finish(); }

 private:
  void ask_where(const QString& title, const QStringList& filters, const QString& ending,
                 const std::function<void(const std::string&)>& write,
                 ExportDialog* over = nullptr);
  bool can_export(const std::optional<Figure>& figure);
  QString usual_name() const;
  void write_export(const std::string& path, const std::function<void()>& write);
  void finish_report(const std::shared_ptr<Report>& report, const std::string& path);
  void finish_animation(const std::shared_ptr<AnimationWriter>& writer);
  void save_as(const QString& title, const QString& filter, const QString& ending);

  QWidget& window_;
  Session& session_;
  QString& folder_;  // where dialogs start
  Background background_;
};

}  // namespace wf
