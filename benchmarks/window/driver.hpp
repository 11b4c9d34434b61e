// What every stage of the window's benchmark uses.
#pragma once

#include <QAbstractButton>
#include <QAction>
#include <QEventLoop>
#include <QTimer>
#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/resource.h>

#include "engine/system/stopwatch.hpp"
#include "ui/charts/chart_view.hpp"
#include "ui/shell/main_window.hpp"

namespace wf {

/// The same clock in every process of a machine.
inline double now_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double thread_cpu_s() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

inline long thread_page_faults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

/// The worst turns of the event loop. CPU time tells the window's own share from that of a busy
/// machine; page faults cost many times more on some virtual machines than on others.
struct Worst {
  double stall_s = 0;
  double work_s = 0;
  long page_faults = 0;
  std::string work_during;
};

/// Runs the event loop, and notes the longest that it went without turning.
class Driver {
 public:
  explicit Driver(const WindowOptions& options) : window(options) {
    window.resize(1440, 860);
    window.show();
    for (ChartView* view : window.findChildren<ChartView*>()) {
      QObject::connect(view, &ChartView::painted, &window, [this, view] {
        on_screen = view->chart().runs.empty() ? on_screen : view->chart().runs.front();
        painted_at_s = now_s();
      });
    }
  }

  void wait_until(const char* what, const std::function<bool()>& done) {
    const Stopwatch patience;
    QEventLoop loop;
    QTimer ticker;
    double last = now_s();
    double last_cpu = thread_cpu_s();
    long last_faults = thread_page_faults();
    QObject::connect(&ticker, &QTimer::timeout, &loop, [&] {
      worst.stall_s = std::max(worst.stall_s, now_s() - last);
      worst.page_faults = std::max(worst.page_faults, thread_page_faults() - last_faults);
      if (const double work_s = thread_cpu_s() - last_cpu; work_s > worst.work_s) {
        worst.work_s = work_s;
        worst.work_during = doing;
      }
      last_faults = thread_page_faults();
      last = now_s();
      last_cpu = thread_cpu_s();
      if (done() || patience.seconds() > 300) {
        loop.quit();
      }
    });
    ticker.setTimerType(Qt::PreciseTimer);
    ticker.start(2);
    loop.exec();
    if (!done()) {
      throw std::runtime_error(fmt::format("gave up waiting for {}", what));
    }
  }

  /// Does something as the event loop would, so that its time counts as a stall.
  void act(const std::function<void()>& action) {
    bool done = false;
    QTimer::singleShot(0, &window, [&] {
      action();
      done = true;
    });
    wait_until("an action", [&] { return done; });
  }

  void click(const char* name) {
    act([&] { window.findChild<QAbstractButton*>(name)->click(); });
  }

  /// Presses Run and, with no GPU, agrees to measure the CPU.
  void run() {
    click("run");
    wait_until("the sweep to start", [&] {
      auto* agree = window.findChild<QAbstractButton*>("measure-cpu");
      if (agree != nullptr && agree->isVisible()) {
        agree->click();
      }
      return window.session().measurer.running();
    });
  }

  void show_chart(View view) {
    act([&] {
      window.findChild<QAction*>("chart-" + QString::fromUtf8(id_of(view).data()))->trigger();
    });
  }

  void wait_until_idle() {
    wait_until("the window", [&] { return window.idle(); });
    act([&] { window.repaint(); });
  }

  void take_screenshot(const QString& path) {
    if (!path.isEmpty() && !window.grab().save(path)) {
      throw std::runtime_error("cannot write " + path.toStdString());
    }
  }

  MainWindow window;
  RunPtr on_screen;
  double painted_at_s = 0;
  std::string doing = "measuring";
  Worst worst;
};

/// Returns whether the goal was met.
inline bool report(std::string_view what, double figure, double goal, std::string_view unit) {
  fmt::print("{:<44}{:>9.{}f} {:<3} goal {:g}{}\n", what, figure, unit == "s" ? 3 : 0, unit, goal,
             figure <= goal ? "" : "  MISSED");
  return figure <= goal;
}

inline bool report_stall(std::string_view what, const Driver& driver) {
  const bool met = report(what, 1000 * driver.worst.stall_s, 100, "ms");
  fmt::print("  the most CPU time in one turn of the event loop: {:.0f} ms, while {}\n",
             1000 * driver.worst.work_s, driver.worst.work_during);
  fmt::print("  the most page faults in one turn: {}\n", driver.worst.page_faults);
  return met;
}

/// Saves edits of a kernel as another editor would.
bool edit_stage(const QString& screenshot);

}  // namespace wf
