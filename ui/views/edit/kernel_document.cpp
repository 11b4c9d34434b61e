#include "ui/views/edit/kernel_document.hpp"

#include <QDir>
#include <QFileInfo>
#include <QUuid>

#include "engine/formats/kernel_file.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr uint64_t draft_version = 1;

std::unique_ptr<QLockFile> lock_for(const QString& draft) {
  auto lock = std::make_unique<QLockFile>(draft + ".lock");
  lock->setStaleLockTime(0);  // only the death of its owner frees it
  return lock->tryLock() ? std::move(lock) : nullptr;
}

struct Draft {
  QString path;
  UserKernel kernel;
};

std::optional<Draft> read_draft(const QString& file) {
  try {
    const JsonDocument document(read_text_file(file.toStdString()));
    if (document.root()["version"].count() != draft_version) {
      return std::nullopt;  // it is left for the later Warpfold that wrote it
    }
    return Draft{QString::fromStdString(document.root()["path"].text()),
                 document.root()["kernel"].as<UserKernel>()};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string text_on_disk(const QString& path) {
  try {
    return read_source_file(path.toStdString());
  } catch (const InputError&) {
    return {};
  }
}

bool has_crlf(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) && file.readLine().endsWith("\r\n");
}

}  // namespace

KernelDocument::KernelDocument(CodeEditor& editor, QString draft_folder)
    : editor_(editor), draft_folder_(std::move(draft_folder)) {
  // An editor may empty the file, or move it away, a moment before the new text is there.
  settling_.setInterval(60);
  drafting_.setInterval(1500);
  for (QTimer* timer : {&settling_, &drafting_}) {
    timer->setSingleShot(true);
  }
  for (const auto signal :
       {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
    connect(&watcher_, signal, this, [this] { settling_.start(); });
  }
  connect(&settling_, &QTimer::timeout, this, &KernelDocument::look_at_file);
  connect(&drafting_, &QTimer::timeout, this, &KernelDocument::keep_draft);
  connect(&editor_, &QPlainTextEdit::textChanged, this, [this] { drafting_.start(); });
  connect(&editor_, &QPlainTextEdit::modificationChanged, this, &KernelDocument::state_changed);
}

KernelDocument::~KernelDocument() {
  blockSignals(true);
  keep_draft();
}

QString KernelDocument::name() const {
  return path_.isEmpty() ? shown(origin_.file_name) : QFileInfo(path_).fileName();
}

bool KernelDocument::modified() const {
  return editor_.document()->isModified();
}

UserKernel KernelDocument::kernel() const {
  if (!path_.isEmpty()) {
    return user_kernel_of(editor_.source(), path_.toStdString());
  }
  return {.file_name = origin_.file_name, .source = editor_.source(), .headers = origin_.headers};
}

void KernelDocument::take(const std::string& source, const QString& path) {
  const bool loses_text = modified() && editor_.source() != source;
  if (editor_.source() != source) {
    editor_.replace_source(source);
  }
  editor_.document()->setModified(false);
  path_ = path;
  on_disk_ = source;
  watch();
  emit state_changed();
  if (loses_text) {
    emit replaced_unsaved();
  }
}

void KernelDocument::start(const UserKernel& kernel) {
  origin_ = kernel;
  take(kernel.source, {});
  editor_.go_to_line(1);
}

void KernelDocument::go_back_to(const UserKernel& kernel) {
  if (path_.isEmpty() || name() != shown(kernel.file_name)) {
    start(kernel);
    return;
  }
  const std::string saved_text = on_disk_;
  take(kernel.source, path_);
  on_disk_ = saved_text;
  editor_.document()->setModified(kernel.source != on_disk_);
}

void KernelDocument::open(const QString& path) {
  take(read_source_file(path.toStdString()), QFileInfo(path).absoluteFilePath());
  editor_.go_to_line(1);
}

void KernelDocument::save(const QString& path) {
  const std::string source = editor_.source();
  write_file(path.toStdString(),
             has_crlf(path) ? QByteArray::fromStdString(source).replace("\n", "\r\n").toStdString()
                            : source);
  take(source, QFileInfo(path).absoluteFilePath());
  keep_draft();
  emit saved();
}

/// A save that renames a new file into place ends the watch on the old one, but shows in the
/// folder.
void KernelDocument::watch() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
    watcher_.removePaths(watched);
  }
  if (!path_.isEmpty()) {
    watcher_.addPaths({path_, QFileInfo(path_).absolutePath()});
  }
}

void KernelDocument::look_at_file() {
  watch();
  if (path_.isEmpty() || QFileInfo(path_).size() == 0) {
    return;
  }
  try {
    if (const std::string source = read_source_file(path_.toStdString()); source != on_disk_) {
      take(source, path_);
      emit saved();
    }
  } catch (const InputError& error) {
    emit problem(shown(error.what()));
  }
}

void KernelDocument::keep_draft() {
  if (!modified()) {
    if (!draft_.isEmpty()) {
      QFile::remove(draft_);
    }
    return;
  }
  if (draft_.isEmpty()) {
    QDir().mkpath(draft_folder_);
    draft_ = draft_folder_ + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".json";
    draft_lock_ = lock_for(draft_);
  }
  UserKernel kernel = origin_;
  kernel.source = editor_.source();
  kernel.id = kernel.file_name = name().toStdString();
  try {
    write_file(draft_.toStdString(), JsonObject()
                                         .add("version", draft_version)
                                         .add("path", path_.toStdString())
                                         .add("kernel", kernel)
                                         .finish()
                                         .text);
  } catch (const InputError& error) {
    drafting_.disconnect(this);  // once is enough
    emit problem("the kernel's unsaved text cannot be kept for the next start: " +
                 shown(error.what()));
  }
}

bool KernelDocument::restore_draft(const QString& of_path) {
  for (const QFileInfo& file :
       QDir(draft_folder_).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    auto lock = lock_for(file.filePath());
    const auto draft = lock ? read_draft(file.filePath()) : std::nullopt;
    if (!draft || (!of_path.isEmpty() && draft->path != of_path)) {
      continue;
    }
    keep_draft();  // removes its own, as there is nothing unsaved here
    origin_ = draft->kernel;
    take(origin_.source, draft->path);
    on_disk_ = text_on_disk(path_);
    editor_.document()->setModified(true);
    draft_ = file.filePath();
    draft_lock_ = std::move(lock);
    return true;
  }
  return false;
}

}  // namespace wf
