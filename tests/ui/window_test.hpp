// A user at the real window, with a home folder of their own.
#pragma once

#include <QTemporaryDir>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "ui/charts/chart_view.hpp"
#include "ui/charts/page.hpp"
#include "ui/shell/main_window.hpp"

class QTreeWidgetItem;

namespace wf {

/// Turns the event loop until it holds. Throws if it never does, which fails the test.
void wait_for(const char* what, const std::function<bool()>& holds);

/// The living processes whose parent is that one.
std::vector<int> children_of(qint64 parent);
bool is_alive(int process);

QByteArray contents_of(const QString& path);

class HomeTest : public testing::Test {
 protected:
  HomeTest();

  QString path(const QString& name) const { return home_.filePath(name); }
  /// Returns its path.
  std::string write_run(const wf::Run& run, const QString& name = "run.json") const;
  static QStringList recovery_files();

 private:
  QTemporaryDir home_;
};

class WindowTest : public HomeTest {
 protected:
  /// At 1280x720.
  void start(const WindowOptions& options = {});
  void start_on(const wf::Run& run) { start({.files = {write_run(run)}}); }
  void wait_until_idle() const;
  void wait_for_engine() const;

  /// The widget of that name in the page in front, or else anywhere in the window.
  template <class Widget>
  Widget& find(const QString& name = {}) const {
    auto* found = window->workspace().current_page().findChild<Widget*>(name);
    found = found != nullptr ? found : window->findChild<Widget*>(name);
    if (found == nullptr) {
      throw std::runtime_error("the window has no " + name.toStdString());
    }
    return *found;
  }
  ChartView& view() const { return find<ChartView>(); }
  const Chart& chart() const { return view().chart(); }
  const wf::Run& run() const { return *window->session().selection.run(); }
  QString notice() const;
  QString label(const QString& name) const;
  QTreeWidgetItem& kernel_row(const std::string& id) const;

  void click(const QString& button) const;
  void press(const char* keys) const;
  void type(const QString& field, const QString& text) const;
  /// Opens a list, and clicks an item's text or its check box.
  void pick(const QString& list, const QString& item, bool check_box = false) const;
  void tick(const std::string& kernel) const;
  /// The texts of the labels, lists and buttons that are cut off, or that a tool bar has no room
  /// for.
  std::vector<std::string> clipped_controls() const;
  /// And agrees to measure the CPU, if the window asks.
  void press_run() const;
  void answer_file_dialog(const QString& file) const;
  /// Presses Run with these sizes, and waits for the end.
  void measure(const QString& sizes) const;
  /// Starts a sweep that would take minutes, and waits for its first points.
  void start_long_sweep() const;

  std::unique_ptr<MainWindow> window;
};

}  // namespace wf
