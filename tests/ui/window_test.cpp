#include "tests/ui/window_test.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QFile>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QStyleOption>
#include <QTest>
#include <QTreeWidget>

#include "engine/formats/run_file.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {
namespace {

/// The state and the parent, among others; empty for a process that is gone.
QList<QByteArray> status_of(const QString& process) {
  const QByteArray line = contents_of("/proc/" + process + "/stat");
  return line.isEmpty() ? QList<QByteArray>() : line.mid(line.lastIndexOf(')') + 2).split(' ');
}

/// The text of a control, and by how many pixels it is too wide or too high.
std::pair<QString, int> overflow_of(const QWidget& widget) {
  if (const auto* label = qobject_cast<const QLabel*>(&widget)) {
    return {label->text(), label->wordWrap()
                               ? label->heightForWidth(label->width()) - label->height()
                               : label->sizeHint().width() - label->width()};
  }
  if (const auto* list = qobject_cast<const QComboBox*>(&widget)) {
    QStyleOptionComboBox option;
    option.initFrom(list);
    const QRect field = list->style()->subControlRect(QStyle::CC_ComboBox, &option,
                                                      QStyle::SC_ComboBoxEditField, list);
    const int icon =
        list->itemIcon(list->currentIndex()).isNull() ? 0 : list->iconSize().width() + 4;
    return {list->currentText(),
            list->fontMetrics().horizontalAdvance(list->currentText()) + icon - field.width()};
  }
  if (widget.objectName() == "qt_toolbar_ext_button") {
    return {"the end of a tool bar", 1};
  }
  const auto* button = qobject_cast<const QAbstractButton*>(&widget);
  return button != nullptr ? std::pair(button->text(), button->sizeHint().width() - button->width())
                           : std::pair(QString(), 0);
}

}  // namespace

void wait_for(const char* what, const std::function<bool()>& holds) {
  if (!QTest::qWaitFor(holds, 60'000)) {
    throw std::runtime_error(std::string("gave up waiting for ") + what);
  }
}

std::vector<int> children_of(qint64 parent) {
  std::vector<int> children;
  for (const QString& process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
    const auto status = status_of(process);
    if (status.size() > 1 && status[1].toLongLong() == parent && status[0] != "Z") {
      children.push_back(process.toInt());
    }
  }
  return children;
}

bool is_alive(int process) {
  const auto status = status_of(QString::number(process));
  return !status.empty() && status[0] != "Z";
}

QByteArray contents_of(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

HomeTest::HomeTest() {
  qputenv("XDG_CONFIG_HOME", path("config").toLocal8Bit());
  qputenv("XDG_DATA_HOME", path("data").toLocal8Bit());
  qputenv("XDG_CACHE_HOME", path("cache").toLocal8Bit());
}

std::string HomeTest::write_run(const wf::Run& run, const QString& name) const {
  save_run(run, path(name).toStdString());
  return path(name).toStdString();
}

QStringList HomeTest::recovery_files() {
  return QDir(recovery_folder()).entryList({"*.json"});
}

void WindowTest::start(const WindowOptions& options) {
  window = std::make_unique<MainWindow>(options);
  window->resize(1280, 720);
  window->show();
  window->activateWindow();
  wait_for("the window", [&] { return window->isActiveWindow(); });
  wait_until_idle();
}

void WindowTest::wait_until_idle() const {
  QCoreApplication::processEvents();
  wait_for("the window to settle", [&] { return window->idle(); });
  QCoreApplication::processEvents();
}

void WindowTest::wait_for_engine() const {
  wait_for("the engine", [&] { return window->session().measurer.engine().has_value(); });
  wait_until_idle();
}

QString WindowTest::notice() const {
  for (QFrame* frame : window->findChildren<QFrame*>()) {
    if (const auto* bar = dynamic_cast<NoticeBar*>(frame); bar != nullptr && bar->isVisible()) {
      return bar->text();
    }
  }
  return {};
}

QString WindowTest::label(const QString& name) const {
  const auto& found = find<QLabel>(name);
  return found.isVisible() ? found.text() : QString();
}

QTreeWidgetItem& WindowTest::kernel_row(const std::string& id) const {
  return *find<QTreeWidget>("kernels")
              .findItems(QString::fromStdString(kernel_name(id)), Qt::MatchRecursive)
              .at(0);
}

void WindowTest::click(const QString& button) const {
  QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
}

void WindowTest::press(const char* keys) const {
  window->activateWindow();
  wait_for("the window", [&] { return window->isActiveWindow(); });
  const QKeyCombination key = QKeySequence(keys)[0];
  QTest::keyClick(window->windowHandle(), key.key(), key.keyboardModifiers());
  wait_until_idle();
}

void WindowTest::type(const QString& field, const QString& text) const {
  auto& line = find<QLineEdit>(field);
  if (!line.isVisible()) {
    click("more");
  }
  line.selectAll();
  QTest::keyClick(&line, Qt::Key_Delete);
  QTest::keyClicks(&line, text);
  wait_until_idle();
}

void WindowTest::pick(const QString& list, const QString& item, bool check_box) const {
  auto& box = find<QComboBox>(list);
  const int row = box.findText(item);
  if (row < 0 || !box.isVisible()) {
    throw std::runtime_error((list + " does not offer " + item).toStdString());
  }
  box.showPopup();
  QAbstractItemView& items = *box.view();
  const QRect place = items.visualRect(items.model()->index(row, 0));
  QTest::mouseClick(items.viewport(), Qt::LeftButton, {},
                    {place.left() + (check_box ? 8 : 34), place.center().y()});
  box.hidePopup();
  wait_until_idle();
}

void WindowTest::tick(const std::string& kernel) const {
  auto& tree = find<QTreeWidget>("kernels");
  tree.scrollToItem(&kernel_row(kernel));
  const QRect row = tree.visualItemRect(&kernel_row(kernel));
  QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, {row.left() + 9, row.center().y()});
  wait_until_idle();
}

std::vector<std::string> WindowTest::clipped_controls() const {
  std::vector<std::string> texts;
  for (const QWidget* widget : window->findChildren<QWidget*>()) {
    if (const auto [text, excess] = overflow_of(*widget);
        widget->isVisible() && excess > 0 && !text.isEmpty()) {
      texts.push_back((widget->objectName() + ": " + text).toStdString());
    }
  }
  return texts;
}

void WindowTest::press_run() const {
  click("run");
  if (QApplication::activeModalWidget() != nullptr) {
    click("measure-cpu");
  }
}

void WindowTest::answer_file_dialog(const QString& file) const {
  auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
  if (dialog == nullptr) {
    throw std::runtime_error("no file dialog is open");
  }
  auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
  name->setText(file);
  QTest::keyClick(name, Qt::Key_Return);
  wait_for("the dialog to close", [] { return QApplication::activeModalWidget() == nullptr; });
  wait_until_idle();
}

void WindowTest::measure(const QString& sizes) const {
  wait_for_engine();
  type("sizes", sizes);
  press_run();
  wait_for("the sweep", [&] { return !window->session().measurer.running(); });
  wait_until_idle();
}

void WindowTest::start_long_sweep() const {
  wait_for_engine();
  type("sizes", "4000000..4005000:+1");
  press_run();
  wait_for("two points", [&] { return !run().complete && run().points.size() >= 2; });
}

}  // namespace wf
