// Drives the real window against the real engine, and prints how soon it answers.
//
//   warpfold-window-benchmark [--screenshot FILE.png]    (and FILE-edit.png)
//   warpfold-window-benchmark --preset NAME FILE.json    (and FILE.json.png)
//
// Each stage is a process of its own, so that start-up counts and peak memory is that stage's.
#include <QApplication>
#include <QFileInfo>
#include <QHeaderView>
#include <QProcess>
#include <QTemporaryDir>
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/resource.h>

#include "benchmarks/window/driver.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr size_t large_run_points = 100'000;

bool sweep_stage(double spawned_at_s, const QString& screenshot) {
  Driver driver({});
  MainWindow& window = driver.window;
  driver.wait_until("the first chart", [&] { return driver.on_screen != nullptr; });
  bool met = report("first chart, from the start of the process",
                    driver.painted_at_s - spawned_at_s, 1, "s");

  // Run is pressed at once, so the wait for the engine counts.
  driver.worst = {};
  double pressed = now_s();
  driver.run();
  const auto measured = [&] { return driver.on_screen->origin == Origin::measured; };
  driver.wait_until("the first point",
                    [&] { return measured() || !window.session().measurer.running(); });
  met &= report("default sweep: first point on screen", now_s() - pressed, 3, "s");
  driver.wait_until("the sweep", [&] { return !window.session().measurer.running(); });
  met &= report("default sweep: end", now_s() - pressed, 30, "s");
  const double sweep_s = now_s() - pressed;
  driver.wait_until_idle();
  const RunPtr run = driver.on_screen;
  if (!measured() || !run->complete) {
    throw std::runtime_error("the sweep did not finish; try 'warpfold run --preset overview'");
  }
  fmt::print("  {} points, {} of them right. {}\n", run->points.size(),
             std::ranges::count(run->points, Status::ok, &Measurement::status),
             describe_origin(*run));
  driver.take_screenshot(screenshot);

  // Late in the sweep, where the inputs are large and the calls long.
  pressed = now_s();
  driver.run();
  driver.wait_until("the time to stop", [&] {
    return now_s() - pressed > 0.6 * sweep_s || !window.session().measurer.running();
  });
  if (!window.session().measurer.running()) {
    throw std::runtime_error("the second sweep ended before it could be stopped");
  }
  pressed = now_s();
  driver.click("stop");
  driver.wait_until("Stop", [&] { return !window.session().measurer.running(); });
  met &= report("Stop", now_s() - pressed, 0.5, "s");
  driver.wait_until_idle();
  return report_stall("longest stall while measuring", driver) && met;
}

/// Measures an experiment from the window, and saves the run and a screenshot.
void measure_preset(const std::string& preset, const QString& path) {
  Driver driver({.preset = preset});
  driver.wait_until("the first chart", [&] { return driver.on_screen != nullptr; });
  const double pressed = now_s();
  driver.run();
  driver.wait_until("the sweep", [&] { return !driver.window.session().measurer.running(); });
  fmt::print("{} took {:.1f} s\n", preset, now_s() - pressed);
  driver.wait_until_idle();
  save_run(*driver.on_screen, path.toStdString());
  driver.take_screenshot(path + ".png");
}

/// The first recorded run's points, repeated at neighbouring sizes.
void write_large_run(const std::string& path) {
  if (recordings().empty()) {
    throw std::runtime_error("this build has no recorded run to replicate");
  }
  Run run = open_recorded(RecordedRun{recordings().front().gpu, presets().front().id}.name());
  const std::vector<Measurement> recorded = std::move(run.points);
  run.points.clear();
  size_t samples = 0;
  for (size_t i = 0; i < large_run_points; ++i) {
    Measurement& m = run.points.emplace_back(recorded[i % recorded.size()]);
    m.point.n += m.point.n / 1024 * (i / recorded.size());
    for (const Clock clock : every<Clock>()) {
      samples += m.timing(clock) ? m.timing(clock)->samples_ns().size() : 0;
    }
  }
  save_run(run, path);
  fmt::print("  a file of {} points, {} samples and {} MB\n", run.points.size(), samples,
             QFileInfo(QString::fromStdString(path)).size() / 1'000'000);
}

bool open_stage(const QString& path) {
  Driver driver({});
  MainWindow& window = driver.window;
  driver.click("table-switch");
  driver.wait_until("the first chart", [&] { return driver.on_screen != nullptr; });
  driver.wait_until_idle();
  driver.worst = {};
  driver.doing = "opening";
  const double asked = now_s();
  const std::clock_t cpu_before = std::clock();
  driver.act([&] { window.session().runs.open({path.toStdString()}); });
  driver.wait_until("the large run", [&] {
    return driver.on_screen->points.size() == large_run_points && window.idle();
  });
  bool met = report("opening it, to chart and table", now_s() - asked, 2, "s");
  fmt::print("  CPU time of all threads: {:.2f} s\n",
             static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC);

  for (const View view : {View::ladder, View::memory, View::accuracy, View::curves}) {
    driver.doing = fmt::format("showing the {} view", id_of(view));
    driver.show_chart(view);
    driver.wait_until_idle();
  }
  driver.doing = "sorting";
  for (QHeaderView* header : window.findChildren<QHeaderView*>()) {
    if (header->isVisible() && header->count() > 4) {
      driver.act([&] { emit header->sectionClicked(4); });
      driver.wait_until_idle();
    }
  }
  driver.doing = "saving";
  driver.act([&] {
    window.session().runs.save(window.session().runs.current_row(), path.toStdString() + ".csv");
  });
  driver.wait_until_idle();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  met &= report("peak memory, with every view, a sort and CSV",
                static_cast<double>(usage.ru_maxrss) * 1024 / 1e6, 500, "MB");
  met &= report_stall("longest stall meanwhile", driver);

  driver.worst = {};
  driver.doing = "closing";
  const std::weak_ptr<const Run> large = driver.on_screen;
  driver.act([&] { window.session().runs.discard(window.session().runs.current_row()); });
  driver.wait_until("the run to be freed", [&] { return large.expired(); });
  return report_stall("longest stall while closing it", driver) && met;
}

int run_stages(const QString& screenshot) {
  const QTemporaryDir home;
  qputenv("XDG_CONFIG_HOME", home.filePath("config").toLocal8Bit());
  const QString large = home.filePath("large.json");
  const QString edit_screenshot = QString(screenshot).replace(".png", "-edit.png");
  int worst = 0;
  for (const auto& [stage, path] : {std::pair{"sweep", screenshot},
                                    {"edit", edit_screenshot},
                                    {"write", large},
                                    {"open", large}}) {
    qputenv("XDG_DATA_HOME", home.filePath(stage).toLocal8Bit());
    const int status =
        QProcess::execute(QCoreApplication::applicationFilePath(),
                          {"--stage", stage, path, QString::number(now_s(), 'f', 6)});
    worst = std::max(worst, status < 0 ? 2 : status);
  }
  return worst;
}

int run(int count, char** words) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  qputenv("QT_LOGGING_RULES", "default.warning=false");  // the offscreen platform's remarks
  const QApplication application(count, words);
  const QStringList arguments = QApplication::arguments().mid(1);
  if (arguments.size() == 4 && arguments[0] == "--stage") {
    if (arguments[1] == "write") {
      write_large_run(arguments[2].toStdString());
      return 0;
    }
    if (arguments[1] == "edit") {
      return edit_stage(arguments[2]) ? 0 : 1;
    }
    const bool met = arguments[1] == "open" ? open_stage(arguments[2])
                                            : sweep_stage(arguments[3].toDouble(), arguments[2]);
    return met ? 0 : 1;
  }
  if (arguments.size() == 3 && arguments[0] == "--preset") {
    measure_preset(arguments[1].toStdString(), arguments[2]);
    return 0;
  }
  if (!arguments.empty() && (arguments.size() != 2 || arguments[0] != "--screenshot")) {
    throw std::runtime_error("give --screenshot FILE.png, --preset NAME FILE.json, or nothing");
  }
  return run_stages(arguments.value(1));
}

}  // namespace
}  // namespace wf

int main(int count, char** words) {
  try {
    return wf::run(count, words);
  } catch (const std::exception& error) {
    std::fputs("warpfold-window-benchmark: ", stderr);
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
