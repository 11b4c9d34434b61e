#pragma once

#include <QDialog>
#include <QTimer>
#include <functional>
#include <string>
#include <vector>

#include "ui/exporting/export_choices.hpp"

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace wf {

class PictureForm;

/// Chooses how a figure is exported, beside a preview and the command that makes the same file.
class ExportDialog : public QDialog {
 public:
  /// Asks for a name and writes the picture. The dialog stays open until the caller accepts it.
  using Export = std::function<void(ExportDialog&)>;

  /// `paths` has the file of each of the figure's runs, or nothing for one that is not saved.
  /// `name` is the picture's, without its ending.
  ExportDialog(QWidget* parent, Figure figure, std::vector<std::string> paths, QString name,
               const Export& on_export);

  const Figure& figure() const { return figure_; }
  const QString& name() const { return name_; }
  const ExportChoices& choices() const;
  /// False while the preview is behind the controls.
  bool idle() const { return !preview_timer_.isActive(); }

  void done(int result) override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* make_command_row();
  void show_command();
  void show_preview();
  void copy_picture();

  Figure figure_;
  std::vector<std::string> paths_;
  QString name_;
  PictureForm* form_;
  QLabel* preview_;
  QLabel* outcome_;
  QLabel* command_note_;
  QPlainTextEdit* command_;
  QPushButton* copy_picture_ = nullptr;
  QPushButton* export_ = nullptr;
  QTimer preview_timer_;
};

}  // namespace wf
