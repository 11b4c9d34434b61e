#include "ui/session/recovery_file.hpp"

#include <QDateTime>
#include <QDir>
#include <QFileInfo>
#include <QUuid>
#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"
#include "ui/session/freeing.hpp"

namespace wf {

std::shared_ptr<RecoveryFile> RecoveryFile::create(const QString& folder) {
  const QString time = QDateTime::currentDateTimeUtc().toString("yyyyMMdd-HHmmss-zzz");
  const QString unique = QUuid::createUuid().toString(QUuid::Id128).left(8);
  return std::make_shared<RecoveryFile>(QDir(folder).filePath(time + "-" + unique + ".json"));
}

std::vector<std::shared_ptr<RecoveryFile>> RecoveryFile::abandoned(const QString& folder) {
  std::vector<std::shared_ptr<RecoveryFile>> files;
  for (const QFileInfo& info : QDir(folder).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
    auto file = std::make_shared<RecoveryFile>(info.filePath());
    // Its owner may have removed it between the listing and the lock.
    if (file->lock() && QFileInfo::exists(info.filePath())) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

bool RecoveryFile::lock() {
  lock_ = Descriptor(open((path_ + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  // Where locking is not possible at all, showing a run twice is better than never.
  return !lock_ || flock(lock_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

RunPtr RecoveryFile::read() {
  const std::scoped_lock guard(mutex_);
  auto run = share_large(open_run(path_));
  written_ = run;
  return run;
}

void RecoveryFile::write(const RunPtr& run) {
  const std::scoped_lock guard(mutex_);
  if (removed_ || written_.lock() == run) {
    return;
  }
  QDir().mkpath(QFileInfo(QString::fromStdString(path_)).path());
  if (!lock_) {
    lock();
  }
  save_run(*run, path_);
  written_ = run;
}

bool RecoveryFile::holds(const RunPtr& run) {
  const std::scoped_lock guard(mutex_);
  return written_.lock() == run;
}

void RecoveryFile::remove() {
  const std::scoped_lock guard(mutex_);
  removed_ = true;
  unlink(path_.c_str());
  unlink((path_ + ".lock").c_str());
}

}  // namespace wf
