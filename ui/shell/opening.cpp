#include "ui/shell/opening.hpp"

#include <QDropEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMimeData>
#include <QUrl>

#include "ui/session/session.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr int most_recent = 9;

std::vector<std::string> local_paths(const QMimeData& data) {
  std::vector<std::string> paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) {
      paths.push_back(url.toLocalFile().toStdString());
    }
  }
  return paths;
}

}  // namespace

Opening::Opening(QWidget& window, Session& session)
    : session_(session), recent_(session.preferences.recent_files) {
  window.setAcceptDrops(true);
  window.installEventFilter(this);
  connect(&session.runs, &RunStore::used_file, this, &Opening::remember);
}

bool Opening::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove &&
      event->type() != QEvent::Drop) {
    return false;
  }
  auto& drop = static_cast<QDropEvent&>(*event);
  const auto paths = local_paths(*drop.mimeData());
  if (paths.empty()) {
    return false;
  }
  // Never the move that a file manager may propose, after which it would delete the files.
  drop.setDropAction(Qt::CopyAction);
  drop.accept();
  if (event->type() == QEvent::Drop) {
    session_.runs.open(paths);
  }
  return true;
}

void Opening::remember(const QString& path) {
  const QString whole = QFileInfo(path).absoluteFilePath();
  recent_.removeAll(whole);
  recent_.prepend(whole);
  recent_ = recent_.mid(0, most_recent);
}

void Opening::open_recent(const QString& path) {
  // "both.csv#2" names a run within a file.
  if (QFileInfo::exists(path) || QFileInfo::exists(path.left(path.lastIndexOf('#')))) {
    session_.runs.open({path.toStdString()});
    return;
  }
  recent_.removeAll(path);
  emit session_.problem("the file " + shown(path.toStdString()) +
                        " has been moved or deleted, so it was removed from the recent files");
}

void Opening::add_recent_menu(QMenu& file) {
  QMenu* menu = file.addMenu("Open recen&t");
  menu->setObjectName("recent");
  menu->setToolTipsVisible(true);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fill(*menu); });
}

void Opening::fill(QMenu& menu) {
  menu.clear();
  int number = 0;
  for (const QString& path : recent_.mid(0, most_recent)) {
    const QString whole = shown(path.toStdString());
    QString text = menu.fontMetrics().elidedText(whole, Qt::ElideLeft, 420);
    menu.addAction("&" + QString::number(++number) + "  " + text.replace('&', "&&"), this,
                   [this, path] { open_recent(path); })
        ->setToolTip(plain_tip(whole));
  }
  menu.addSeparator();
  menu.addAction(recent_.empty() ? "No recent file" : "&Clear the list", this,
                 [this] { recent_.clear(); })
      ->setEnabled(!recent_.empty());
}

}  // namespace wf
