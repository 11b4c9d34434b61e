#pragma once

#include <QFileSystemWatcher>
#include <QLockFile>
#include <QObject>
#include <QTimer>
#include <memory>

#include "engine/core/user_kernel.hpp"

namespace wf {

class CodeEditor;

/// The file behind an editor's text. It follows changes that are saved elsewhere, and keeps
/// unsaved text in a draft, which a later window takes up. Whatever replaces the text can be
/// undone.
class KernelDocument : public QObject {
  Q_OBJECT

 public:
  KernelDocument(CodeEditor& editor, QString draft_folder);
  ~KernelDocument() override;

  /// Empty until it is opened from a file or saved to one.
  const QString& path() const { return path_; }
  QString name() const;
  bool modified() const;
  /// With the headers that it includes, as they are now. Throws an InputError.
  UserKernel kernel() const;

  /// Takes a kernel's text, name and headers, which then belong to no file.
  void start(const UserKernel& kernel);
  /// Takes an earlier state of the text, and stays with its file if that has the same name.
  void go_back_to(const UserKernel& kernel);
  /// The newest that no window holds, of that file if one is named. False if there is none.
  bool restore_draft(const QString& of_path = {});
  // These throw an InputError.
  void open(const QString& path);
  void save(const QString& path);

 signals:
  /// Its name, or whether it is modified.
  void state_changed();
  /// Here or elsewhere; the editor has what was saved.
  void saved();
  /// Text that was on no disk has been replaced.
  void replaced_unsaved();
  void problem(const QString& text);

 private:
  void take(const std::string& source, const QString& path);
  void watch();
  void look_at_file();
  void keep_draft();

  CodeEditor& editor_;
  QString path_;
  UserKernel origin_;  // gives the name and the headers while there is no path
  std::string on_disk_;
  QFileSystemWatcher watcher_;
  QTimer settling_;

  QString draft_folder_;
  QString draft_;
  std::unique_ptr<QLockFile> draft_lock_;
  QTimer drafting_;
};

}  // namespace wf
